// Builds elements. Strings only ever become text nodes, so nothing in a corpus can become markup.

/**
 * An element, from a name such as "a.quiet". An attribute "on…" is a listener, and "--…" a style property.
 * @template {string} Name
 * @param {Name} name
 * @param {Page.Attributes | null} [attributes]
 * @param {...Page.Content} children
 */
export function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(key.slice(2), /** @type {EventListener} */ (value));
    else if (key.startsWith("--")) element.style.setProperty(key, String(value));
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : String(value));
  }
  return /** @type {Page.ElementOf<Name>} */ (fill(element, children));
}

/** @type {(content: Page.Content) => (Node | string)[]} */
const flattened = (content) => (Array.isArray(content) ? content.flatMap(flattened) : content ? [content] : []);

/**
 * Replaces an element's children, and returns it.
 * @template {Element} Parent
 * @param {Parent} element
 * @param {...Page.Content} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...flattened(children));
  return element;
}

/** An element of index.html. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const searchBox = () => /** @type {HTMLInputElement} */ (byId("query"));
/** The element that an event happened in. @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);
/** The link or button by which a row of a list takes the focus. @param {Element | null | undefined} row */
export const controlOf = (row) => /** @type {HTMLElement | null | undefined} */ (row?.querySelector("a, button"));

/** @param {number} value */
export const number = (value) => value.toLocaleString("en-US");
/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {number} value */
export const rounded = (value) => number(value >= 100 ? Math.round(value) : Number(value.toPrecision(2)));

/** Isolated, so that right-to-left words do not reorder the text around them. @param {string} text */
export const word = (text) => h("bdi.word", null, text);
/** @param {string | null} pos */
export const tag = (pos) => (pos ? h("span.tag", null, pos.toLowerCase()) : null);
/** @param {string} name */
export const relationName = (name) => h("span.relation", null, name.replace("and_or", "and/or").replace(/^prep:(.+)/, "— $1 …").replace(/^prep_of:(.+)/, "… $1 —").replaceAll("_", " "));

/** @type {Record<string, string>} */
const CONTROLS = { "--where": "the filter", "--against": "the second part", "--pos": "a part of speech", "--by": "the field", "--bin": "the size of a group", "--near": "the term nearby", "--sense": "the sense" };

/**
 * A message in the page's own terms. Advice about a flag that the page lacks is left out, unless it gives a whole command.
 * @param {string} message
 */
export function forPage(message) {
  const flag = /(?<![\w'"-])--[a-z][a-z-]*/g;
  const sentences = message.split(/(?<=\.) (?=[A-Z`-])/).flatMap((sentence, place) => {
    if (/\bwordkin [a-z]/.test(sentence)) return [sentence];
    if (place && sentence.match(flag)?.some((name) => !CONTROLS[name])) return [];
    return [sentence.replace(flag, (name, at) => (CONTROLS[name] ?? `the setting “${name.slice(2)}”`).replace(/^./, (letter) => (at ? letter : letter.toUpperCase())))];
  });
  return sentences.join(" ");
}

/** @param {...Page.Content} text */
export const note = (...text) => h("p.note", null, text);
/** @param {(string | null)[]} texts */
export const warnings = (texts) => [...new Set(texts)].filter(Boolean).map((text) => h("p.warning", null, forPage(text ?? "")));
/** Warnings of less weight. @param {string[]} texts */
export const notes = (texts) => texts.map((text) => note(forPage(text)));
/** @param {Page.Scalar} sense */
export const senseTag = (sense) => sense != null && h("bdi.tag", null, /^\d+$/.test(String(sense)) ? `sense ${sense}` : `“${sense}”`);
/** @param {string} href @param {string} label */
export const csvLink = (href, label = "CSV") => h("a.quiet", { href, download: true }, label);
/** @param {number} share */
export const meter = (share) => h("span.meter", { "--share": Math.max(0, share) || 0 });
/** @param {number} value */
export const rate = (value) => number(Number(value.toPrecision(3)));
/** @param {number} share */
export const percent = (share) => `${rounded(100 * share)}%`;
/** @param {number} share */
export const chance = (share) => (share < 0.005 ? "<1%" : `${Math.min(99, Math.round(100 * share))}%`);
/** @param {Api.Size} size */
export const sizeOf = ({ documents, words }) => `${counted(documents, "document")} · ${counted(words, "word")}`;
/** @param {string} href */
export const showMore = (href) => h("p.more", null, h("a", { href, "data-stay": true }, "Show more"));
/** @param {Page.Content} name @param {...Page.Content} rest */
export const title = (name, ...rest) => h("header.title", null, h("h1", null, name), rest);
/** @param {...Page.Content} text */
export const lead = (...text) => h("p.lead", null, text);
/** @param {...Page.Content} cells */
export const row = (...cells) => h("tr", null, cells.filter((cell) => cell !== false).map((cell) => h("td", null, cell)));

/** @param {Page.Content} title @param {...Page.Content} tools */
export function heading(title, ...tools) {
  return h("div.heading", null, h("h2", null, title), h("div.tools", null, tools));
}

const NARROW_COLUMNS = 4;

/** On a phone, a table with many columns has each row's figures under its name. @param {Page.Content[]} columns @param {Page.Content} rows */
export function table(columns, rows) {
  const head = columns.filter((column) => column !== false).map((column) => h("th", { scope: "col" }, column));
  return h(head.length > NARROW_COLUMNS ? "table.stacking" : "table", { "--figures": head.length - 1 }, h("thead", null, h("tr", null, head)), h("tbody", null, rows));
}

/** @param {Record<string, Page.Scalar>} attributes @param {Page.Choices} options @param {Page.Scalar} [chosen] */
export function select(attributes, options, chosen) {
  /** @param {(string | number)[]} choice */
  const option = ([value, text]) => h("option", { value, selected: String(value) === String(chosen) }, String(text));
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  return h("select", { "data-place": attributes["aria-label"], ...attributes }, pairs.map(option));
}

/** @param {string} label @param {Page.Choices} options @param {Page.Scalar} chosen @param {(value: string) => unknown} onChoice */
export function menu(label, options, chosen, onChoice) {
  const element = select({ "aria-label": label }, options, chosen);
  element.onchange = () => onChoice(element.value);
  return element;
}

/** A form's listener that runs `action` in place of loading a page. @type {(action: () => unknown) => (event: Event) => void} */
export const submitting = (action) => (event) => {
  event.preventDefault();
  action();
};

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} onChoice */
export function checkbox(label, checked, onChoice) {
  const box = h("input", { type: "checkbox", checked, "data-place": label });
  box.onchange = () => onChoice(box.checked);
  return h("label.check", null, box, h("bdi", null, label));
}

/**
 * Links to sibling views, as [label, address, whether it is the one shown].
 * @param {string} label
 * @param {[Page.Content, string, boolean][]} links
 */
export function tabs(label, links) {
  return h("nav.tabs", { "aria-label": label }, links.map(([text, href, current]) => h("a", { href, "aria-current": current && "true" }, text)));
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** By most of the letters, so that a Latin name does not turn an Arabic line around. @param {string} text */
export function direction(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  return 2 * letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length > letters.length ? "rtl" : "ltr";
}

/** @param {string} what */
export function loading(what) {
  const patience = h("span.patience", null, " In a large corpus this can take a while.");
  return h("p.loading", { role: "status" }, `${what}…`, patience);
}

/** @type {Promise<unknown>[]} */
export const arrivals = [];

/**
 * A part of a view that arrives, or fails, on its own.
 * @param {Element} element
 * @param {string} what
 * @param {Promise<Page.Content>} content
 */
export function pending(element, what, content) {
  arrivals.push(content.catch((error) => h("p.warning.failure", null, forPage(error.message))).then((children) => fill(element, children)));
  return fill(element, loading(what));
}

let toastTimer = 0;
/** @param {Page.Content} content */
export function toast(content) {
  const element = fill(byId("toast"), content);
  element.className = "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.classList.remove("shown"), 1800);
}
