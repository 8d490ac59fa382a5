// Addresses. A view's whole state is in its address.

const CARRIED = ["where", "name", "both", "stop_list"]; // from view to view: `both` is the direction of decisions
export const TERM_KEYS = ["term", "first", "second", "near"];

/** The terms that this view searches in place of those in its address. @type {Map<string, string>} */
let spellings = new Map();
/** @param {[string, string][]} pairs */
export function respell(pairs) {
  spellings = new Map(pairs);
}

/** @param {string} key */
const written = (key) => new URLSearchParams(location.search).getAll(key);
export const typedTerms = () => TERM_KEYS.flatMap(written);
/** @param {string} key */
export const repeated = (key) => (TERM_KEYS.includes(key) ? [...new Set(written(key).map((term) => spellings.get(term) ?? term))] : written(key));
/** @param {string} key */
export const parameter = (key) => repeated(key).at(0) ?? null;
/**
 * @template {string} Key
 * @param {...Key} keys
 */
export const parameters = (...keys) => /** @type {Record<Key, string | null>} */ (Object.fromEntries(keys.map((key) => [key, parameter(key)])));
/** @param {string} key */
export const whole = (key) => Math.max(0, Math.floor(Number(parameter(key))) || 0);
export const conditions = () => repeated("where");
/** @param {string} storedWord */
export const quoted = (storedWord) => storedWord.replace(/[|*]/g, "\\$&");

/** @param {string} path @param {Page.Values} values */
export function address(path, values = {}) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(values)) {
    for (const item of [value].flat()) if (item != null && item !== "" && item !== false) query.append(key, String(item));
  }
  return query.size ? `${path}?${query}` : path;
}

/** @param {Iterable<string>} keys */
const current = (keys) => Object.fromEntries([...keys].map((key) => [key, written(key)]));
/** @param {string} path @param {Page.Values} [values] */
export const view = (path, values) => address(path, { ...current(CARRIED), ...values });
/** @param {Page.Values} changes */
export const here = (changes) => address(location.pathname, { ...current(new URLSearchParams(location.search).keys()), ...changes });

// Lines may be asked of other documents than the filtered ones. The filters then rest until the next view.
const EVERY_DOCUMENT = "all";
/** @param {string[]} where */
export const ownDocuments = (where) => ({ among: where.length ? where : conditions().length ? EVERY_DOCUMENT : null });
export const documentsOfLines = () => (parameter("among") ? repeated("among").filter((each) => each !== EVERY_DOCUMENT) : conditions());

// A view's anchor opens in sight, and keeps its place on the screen when the view grows above it.
export const anchorTop = () => document.querySelector("[data-anchor]")?.getBoundingClientRect().top;

/** @param {Element | null} element */
export const focusKey = (element) => element?.getAttribute("data-place") ?? element?.getAttribute("href");

/**
 * With `stay`, the new view opens at the same place, as after "Show more".
 * @param {string} url
 * @param {{ stay?: boolean }} options
 */
export function go(url, { stay = false } = {}) {
  const place = { scroll: scrollY, focus: focusKey(document.activeElement), anchor: anchorTop() };
  history.replaceState(place, "");
  history.pushState(stay ? place : null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {Page.Values} changes */
export const change = (changes) => go(here(changes), { stay: true });
