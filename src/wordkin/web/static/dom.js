// Builds elements. Strings only ever become text nodes, so nothing in a corpus can become markup.

export function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const byId = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en-US");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const rounded = (value) => number(value >= 100 ? Math.round(value) : Number(value.toPrecision(2)));

// Isolated, so that right-to-left words do not reorder the text around them.
export const word = (text) => h("bdi.word", null, text);
export const tag = (pos) => (pos ? h("span.tag", null, pos.toLowerCase()) : null);
export const relationName = (name) => h("span.relation", null, name.replaceAll("_", " "));
export const note = (...text) => h("p.note", null, text);
export const warnings = (texts) => texts.filter(Boolean).map((text) => h("p.warning", null, text));
export const csvLink = (href, label = "CSV") => h("a.quiet", { href, download: true }, label);

export function heading(title, ...tools) {
  return h("div.heading", null, h("h2", null, title), h("div.tools", null, tools));
}

export function table(columns, rows) {
  const head = columns.map((column) => h("th", { scope: "col" }, column));
  return h("table", null, h("thead", null, h("tr", null, head)), h("tbody", null, rows));
}

export function select(attributes, options, chosen) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("select", attributes, Object.entries(options).map(option));
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

// By most of the letters, so that a Latin name does not turn an Arabic line around.
export function direction(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  return 2 * letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length > letters.length ? "rtl" : "ltr";
}

export function loading(what) {
  const patience = h("span.patience", null, " Very common words take a few seconds.");
  return h("p.loading", { role: "status" }, `${what}…`, patience);
}

// A part of a view that arrives, or fails, on its own.
export function pending(element, what, content) {
  fill(element, loading(what));
  content.then(
    (children) => fill(element, children),
    (error) => fill(element, warnings([error.message])),
  );
  return element;
}

let toastTimer;
export function toast(content, failed = false) {
  const element = fill(byId("toast"), content);
  element.className = failed ? "shown failed" : "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.className = ""), failed ? 12000 : 1800);
}
