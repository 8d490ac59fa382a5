// Addresses. A view's whole state is in its address.

const CARRIED = ["where", "name", "both"]; // the filters, the thesaurus and the direction of decisions

export const parameter = (key) => new URLSearchParams(location.search).get(key);
export const repeated = (key) => new URLSearchParams(location.search).getAll(key);
export const parameters = (...keys) => Object.fromEntries(keys.map((key) => [key, parameter(key)]));
export const whole = (key) => Math.max(0, Math.floor(Number(parameter(key))) || 0);
export const conditions = () => repeated("where");
export const quoted = (storedWord) => storedWord.replace(/[|*]/g, "\\$&");

export function address(path, values = {}) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(values)) {
    for (const item of [value].flat()) if (item != null && item !== "" && item !== false) query.append(key, item);
  }
  return query.size ? `${path}?${query}` : path;
}

const current = (keys) => Object.fromEntries([...keys].map((key) => [key, repeated(key)]));
export const view = (path, values) => address(path, { ...current(CARRIED), ...values });
export const here = (changes) => address(location.pathname, { ...current(new URLSearchParams(location.search).keys()), ...changes });

// Lines may be asked of other documents than the filtered ones. The filters then rest until the next view.
const EVERY_DOCUMENT = "all";
export const ownDocuments = (where) => ({ among: where.length ? where : conditions().length ? EVERY_DOCUMENT : null });
export const documentsOfLines = () => (parameter("among") ? repeated("among").filter((each) => each !== EVERY_DOCUMENT) : conditions());

export const focusKey = (element) => element?.getAttribute("data-place") ?? element?.getAttribute("href");

// With `stay`, the new view opens at the same place, as after "Show more".
export function go(url, { stay = false } = {}) {
  const place = { scroll: scrollY, focus: focusKey(document.activeElement) };
  history.replaceState(place, "");
  history.pushState(stay ? place : null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const change = (changes) => go(here(changes), { stay: true });
