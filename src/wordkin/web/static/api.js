// Requests to the server. Those of a view end when the reader leaves it, which stops the server's work too.

import { address, parameter } from "./address.js";

let ofView = new AbortController();
let running = 0;

export function abandonRequests() {
  ofView.abort();
  ofView = new AbortController();
}

export const apiAddress = (route, values) => address(`/api/${route}`, { name: parameter("name"), ...values });
export const csv = (route, values) => apiAddress(route, { ...values, format: "csv" });

async function request(url, options, read = (response) => response.json()) {
  let body;
  try {
    const response = await fetch(url, options);
    if (response.ok) return await read(response);
    body = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  } catch {
    if (options.signal?.aborted) return new Promise(() => {}); // nobody waits for it any more
    body = { error: "The server does not answer. Start wordkin serve again, then reload this page." };
  }
  throw Object.assign(new Error(body.error), body);
}

function showWorking(answer, signal) {
  const show = (step) => document.body.classList.toggle("working", (running += step) > 0);
  const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
  show(1);
  Promise.race([answer, ended]).catch(() => {}).then(() => show(-1));
  return answer;
}

export function get(route, values, { signal = ofView.signal, read } = {}) {
  return showWorking(request(apiAddress(route, values), { signal }, read), signal);
}

// For what is asked again and again, as at each key: a new request ends the one before.
export function latestOnly() {
  let last;
  return (route, values) => {
    last?.abort();
    last = new AbortController();
    return get(route, values, { signal: AbortSignal.any([last.signal, ofView.signal]) });
  };
}

// Decisions belong to no view, and are saved even while the page closes.
export const getDecisions = (terms) => request(address("/api/decisions", { term: terms }), {});

export function postDecisions(decisions) {
  const headers = { "Content-Type": "application/json" };
  return request("/api/decisions", { method: "POST", headers, body: JSON.stringify({ decisions }), keepalive: true });
}
