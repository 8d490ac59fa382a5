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
export const relationName = (name) => h("span.relation", null, name.replace("and_or", "and/or").replaceAll("_", " "));
export const note = (...text) => h("p.note", null, text);
export const warnings = (texts) => [...new Set(texts)].filter(Boolean).map((text) => h("p.warning", null, text));
export const csvLink = (href, label = "CSV") => h("a.quiet", { href, download: true }, label);
export const meter = (share) => h("span.meter", { "--share": Math.max(0, share) || 0 });
export const rate = (value) => number(Number(value.toPrecision(3)));
export const percent = (share) => `${rounded(100 * share)}%`;
export const sizeOf = ({ documents, words }) => `${counted(documents, "document")} · ${counted(words, "word")}`;
export const showMore = (href) => h("p.more", null, h("a", { href, "data-stay": true }, "Show more"));
export const title = (name, ...rest) => h("header.title", null, h("h1", null, name), rest);
export const lead = (...text) => h("p.lead", null, text);
export const row = (...cells) => h("tr", null, cells.filter((cell) => cell !== false).map((cell) => h("td", null, cell)));

export function heading(title, ...tools) {
  return h("div.heading", null, h("h2", null, title), h("div.tools", null, tools));
}

export function table(columns, rows) {
  const head = columns.filter((column) => column !== false).map((column) => h("th", { scope: "col" }, column));
  return h("table", null, h("thead", null, h("tr", null, head)), h("tbody", null, rows));
}

// The options are an object of labels by value, or a list of such pairs.
export function select(attributes, options, chosen) {
  const option = ([value, text]) => h("option", { value, selected: String(value) === String(chosen) }, text);
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  return h("select", { "data-place": attributes["aria-label"], ...attributes }, pairs.map(option));
}

export function menu(label, options, chosen, onChoice) {
  return select({ "aria-label": label, onchange: (event) => onChoice(event.target.value) }, options, chosen);
}

export function checkbox(label, checked, onChoice) {
  const box = h("input", { type: "checkbox", checked, "data-place": label, onchange: () => onChoice(box.checked) });
  return h("label.check", null, box, h("bdi", null, label));
}

// Links to sibling views, as [label, address, whether it is the one shown].
export function tabs(label, links) {
  const tab = ([text, href, current]) => h("a", { href, "aria-current": current && "true" }, text);
  return h("nav.tabs", { "aria-label": label }, links.map(tab));
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

// By most of the letters, so that a Latin name does not turn an Arabic line around.
export function direction(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  return 2 * letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length > letters.length ? "rtl" : "ltr";
}

export function loading(what) {
  const patience = h("span.patience", null, " In a large corpus this can take a while.");
  return h("p.loading", { role: "status" }, `${what}…`, patience);
}

export const arrivals = [];

// A part of a view that arrives, or fails, on its own.
export function pending(element, what, content) {
  const arrive = (children) => fill(element, children);
  arrivals.push(content.then(arrive, (error) => arrive(h("p.warning.failure", null, error.message))));
  return fill(element, loading(what));
}

let toastTimer;
export function toast(content) {
  const element = fill(byId("toast"), content);
  element.className = "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.className = ""), 1800);
}
