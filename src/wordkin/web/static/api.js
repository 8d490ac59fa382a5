// Addresses, and the server behind them. A view's whole state is in its address.

export const parameters = () => new URLSearchParams(location.search);
export const conditions = () => parameters().getAll("where");
export const quoted = (storedWord) => storedWord.replaceAll("|", "\\|");

export function address(path, values = {}) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(values)) {
    for (const item of [value].flat()) if (item != null && item !== "") query.append(key, item);
  }
  return query.size ? `${path}?${query}` : path;
}

// Filters follow the reader from view to view.
export const view = (path, values) => address(path, { where: conditions(), ...values });
export const here = (changes) =>
  address(location.pathname, { ...Object.fromEntries(parameters()), where: conditions(), ...changes });
export const csv = (route, values) => address(`/api/${route}`, { ...values, format: "csv" });

export function go(url) {
  history.replaceState({ scroll: scrollY, focus: document.activeElement?.getAttribute("href") }, "");
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Start wordkin serve again, then reload this page.");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  throw Object.assign(new Error(body.error), { suggestions: body.suggestions });
}

export const get = async (route, values) => (await request(address(`/api/${route}`, values))).json();

export function post(route, body) {
  const headers = { "Content-Type": "application/json" };
  return request(`/api/${route}`, { method: "POST", headers, body: JSON.stringify(body), keepalive: true });
}
