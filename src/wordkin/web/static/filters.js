// Conditions on the documents' metadata.

import { conditions, go, here } from "./api.js";
import { byId, fill, h } from "./dom.js";

const SIGNS = { "=": " is ", "!=": " is not ", ">=": " ≥ ", "<=": " ≤ ", ">": " > ", "<": " < " };
const [form, toggle, field, value] = ["filter", "filter-toggle", "filter-field", "filter-value"].map(byId);

export const readable = (condition) => condition.replace(/[<>!]=|[<>=]/, (sign) => SIGNS[sign]);

function setOpen(open) {
  form.hidden = !open;
  toggle.setAttribute("aria-expanded", String(open));
  if (open) field.focus();
}

export function showFilters() {
  const chip = (condition) => {
    const href = here({ where: conditions().filter((other) => other !== condition), offset: null });
    const label = `Remove the filter ${readable(condition)}`;
    return h("li", null, h("a", { href, "aria-label": label }, h("bdi", null, readable(condition)), " ×"));
  };
  fill(byId("conditions"), conditions().map(chip));
}

export function startFilters(corpus) {
  const listValues = () => {
    value.value = "";
    const values = corpus.fields[field.selectedIndex]?.values ?? [];
    fill(byId("filter-values"), values.map((text) => h("option", { value: text })));
  };
  fill(field, corpus.fields.map(({ name }) => h("option", { value: name }, name)));
  listValues();
  toggle.hidden = !corpus.fields.length;
  field.onchange = listValues;
  toggle.onclick = () => setOpen(form.hidden);
  form.onsubmit = (event) => {
    event.preventDefault();
    // Quotes keep a value that starts like an operator, or is itself quoted, as it was typed.
    const text = /^\s*[<>="']/.test(value.value) ? `"${value.value}"` : value.value;
    const condition = field.value + byId("filter-operator").value + text;
    setOpen(false);
    value.value = "";
    go(here({ where: [...new Set([...conditions(), condition])], offset: null }));
  };
  return corpus;
}
