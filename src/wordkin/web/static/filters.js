// Conditions on the fields of documents and of their parts.

import { conditions, go, here } from "./address.js";
import { latestOnly } from "./api.js";
import { byId, fill, h, select } from "./dom.js";
import { usualField } from "./groups.js";

/** @type {Record<string, string>} */
const SIGNS = { "=": "is", "!=": "is not", ">=": "≥", "<=": "≤", ">": ">", "<": "<", "~": "contains", "!~": "lacks" };
const OPERATORS = { "=": "is", "!=": "is not", ">=": "is at least", "<=": "is at most", "~": "contains" };
const FIRST_PAGE = { offset: null, before: null, open: null, among: null, rest: null };
let forms = 0;

/** @param {string} condition */
export const readable = (condition) => condition.replace(/[<>!]=|!?~|[<>=]/, (sign) => ` ${SIGNS[sign]} `);
/** @param {string[]} where */
export const inWords = (where) => where.map(readable).join(" and ");

/**
 * Links that each take one condition out of a parameter of the address.
 * @param {string} key
 * @param {string[]} listed
 */
export function chips(key, listed) {
  /** @param {string} condition */
  const chip = (condition) => {
    const href = here({ [key]: listed.filter((other) => other !== condition), ...FIRST_PAGE });
    const label = `Remove the filter ${readable(condition)}`;
    return h("li", null, h("a", { href, "aria-label": label }, h("bdi", null, readable(condition)), " ×"));
  };
  return h("ul.chips", { "aria-label": "Filters" }, listed.map(chip));
}

/**
 * A form that adds one condition to a parameter of the address.
 * @param {Api.Corpus} corpus
 * @param {string} key
 * @param {string[]} listed
 * @param {string} action
 */
export function conditionForm(corpus, key, listed, action) {
  const values = h("datalist", { id: `values-${++forms}` });
  const names = corpus.fields.map(({ name }) => [name, name]).filter(([name]) => name !== "id");
  const field = select({ "aria-label": "Field", "data-place": null }, [...names, ["id", "document's id"]], usualField(corpus).name);
  const operator = select({ "aria-label": "Comparison" }, OPERATORS);
  const value = h("input", { list: values.id, dir: "auto", "aria-label": "Value", placeholder: "Value", autocomplete: "off", required: true });
  const ask = latestOnly();

  async function suggest() {
    const found = await ask("values", { field: field.value, containing: value.value }).catch(() => ({ values: [] }));
    fill(values, found.values.map((text) => h("option", { value: text })));
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    // Quotes keep a value that starts like an operator, or is itself quoted, as it was typed.
    const text = /^\s*[<>="']/.test(value.value) ? `"${value.value}"` : value.value;
    byId("view").focus({ preventScroll: true });
    go(here({ [key]: [...new Set([...listed, field.value + operator.value + text])], ...FIRST_PAGE }));
  }

  field.onchange = () => {
    value.value = "";
  };
  value.oninput = value.onfocus = suggest;
  return h("form.condition", { onsubmit }, field, operator, value, values, h("button.primary", null, action));
}

/** @param {boolean} open */
function setOpen(open) {
  byId("filter").hidden = !open;
  byId("filter-toggle").setAttribute("aria-expanded", String(open));
}

export function showConditions() {
  setOpen(false);
  fill(byId("conditions"), conditions().length > 0 && chips("where", conditions()));
}

/** @param {Api.Corpus} corpus */
export function offerFilters(corpus) {
  const [toggle, panel] = [byId("filter-toggle"), byId("filter")];
  toggle.hidden = !corpus.fields.length;
  toggle.onclick = () => {
    setOpen(Boolean(panel.hidden));
    fill(panel, h("span", null, "Only text whose"), conditionForm(corpus, "where", conditions(), "Apply"));
    panel.querySelector("select")?.focus();
  };
  panel.onkeydown = toggle.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    setOpen(false);
    toggle.focus();
  };
}
