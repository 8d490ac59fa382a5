// Requests to the server. Those of a view end when the reader leaves it, which stops the server's work too.

import { address, parameter } from "./address.js";

const MOST_LIST_MIB = 8;

let ofView = new AbortController();
let running = 0;

export function abandonRequests() {
  ofView.abort();
  ofView = new AbortController();
}

/** @param {string} route @param {Page.Values} [values] */
export const apiAddress = (route, values) => address(`/api/${route}`, { name: parameter("name"), ...values });
/** @param {string} route @param {Page.Values} values */
export const csv = (route, values) => apiAddress(route, { ...values, format: "csv" });

/** Why the server refused a request, or that it did not answer. */
export class RequestError extends Error {
  /** @param {Api.Failure & { error: string }} body */
  constructor(body) {
    super(body.error);
    this.details = body;
  }
}

/**
 * The answer to a request, as `read` takes it from the response. An abandoned request never settles.
 * @template Answer
 * @param {string} url
 * @param {RequestInit} options
 * @param {(response: Response) => Promise<Answer>} read
 * @returns {Promise<Answer>}
 */
async function request(url, options, read = (response) => response.json()) {
  let body = { error: "The server does not answer. Start wordkin serve again, and then try again." };
  try {
    const response = await fetch(url, options);
    if (response.ok) return await read(response);
    body = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  } catch {
    if (options.signal?.aborted) return new Promise(() => {});
  }
  throw new RequestError(body);
}

/**
 * @template Answer
 * @param {Promise<Answer>} answer
 * @param {AbortSignal} signal
 */
function showWorking(answer, signal) {
  /** @param {number} step */
  const show = (step) => {
    running += step;
    document.body.classList.toggle("working", running > 0);
  };
  const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
  show(1);
  Promise.race([answer, ended]).catch(() => {}).then(() => show(-1));
  return answer;
}

/**
 * @template {keyof Api.Routes} Route
 * @param {Route} route
 * @param {Page.Values} [values]
 * @param {AbortSignal} signal
 * @returns {Promise<Api.Routes[Route]>}
 */
export function get(route, values, signal = ofView.signal) {
  return showWorking(request(apiAddress(route, values), { signal }), signal);
}

/** `frequencies` by a field. @param {Page.Values} values */
export const getGroups = (values) => /** @type {Promise<Api.Groups>} */ (get("frequencies", values));
/** `frequencies` with `dispersion`. @param {Page.Values} values */
export const getDispersion = (values) => /** @type {Promise<Api.Dispersion>} */ (get("frequencies", values));

/** @param {Page.Values} values @param {(response: Response) => Promise<Page.Content>} read */
export function getExport(values, read) {
  return showWorking(request(apiAddress("export", values), { signal: ofView.signal }, read), ofView.signal);
}

/** For what is asked again and again, as at each key: a new request ends the one before. @returns {typeof get} */
export function latestOnly() {
  let last = new AbortController();
  return (route, values) => {
    last.abort();
    last = new AbortController();
    return get(route, values, AbortSignal.any([last.signal, ofView.signal]));
  };
}

/**
 * Decisions belong to no view, and are saved even while the page closes.
 * @param {string[]} terms
 * @returns {Promise<Api.Routes["decisions"]>}
 */
export const getDecisions = (terms) => request(address("/api/decisions", { term: terms }), {});

/** @template Answer @param {string} route @param {object} body @returns {Promise<Answer>} */
function post(route, body) {
  return request(`/api/${route}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), keepalive: true });
}

/** @param {Api.ListOption} option @param {File} file @returns {Promise<{ token: string, words: number }>} */
export async function postList(option, file) {
  // The server refuses it too, but a browser sends the whole file before it reads that answer.
  if (file.size > MOST_LIST_MIB * 2 ** 20) throw new Error(`The list is over the limit of ${MOST_LIST_MIB} MiB. Keep its commonest words.`);
  return request(address("/api/lists", { option, file: file.name }), { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: file });
}

/** @param {Api.Decision[]} decisions @returns {Promise<{ decisions: Api.Saved[] }>} */
export const postDecisions = (decisions) => post("decisions", { decisions });
/** @param {Api.Term & Api.Edit} edit @returns {Promise<{ undo: string, names: string[] }>} */
export const postEdit = (edit) => post("entry", { ...edit, name: parameter("name") });
/** @param {string} undo @returns {Promise<object>} */
export const postUndo = (undo) => post("entry/undo", { undo });
