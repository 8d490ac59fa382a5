// The form that downloads an export. Its choices are kept in the address.

import { here, parameter } from "./address.js";
import { get } from "./api.js";
import { settled } from "./decisions.js";
import { h, heading, note, pending, select } from "./dom.js";
import { KINDS } from "./neighbors.js";

const TARGETS = { solr: "Solr or Lucene", elasticsearch: "Elasticsearch", oxt: "LibreOffice extension", mythes: "MyThes files", csv: "CSV", parquet: "Parquet" };
const SCOPES = { accepted: "Accepted only", all: "Accepted and unreviewed", new: "Unreviewed only" };
const ANY_KIND = [["", "Any kind"], ...Object.entries(KINDS).map(([kind, { many }]) => [kind, many])];

async function save(response) {
  const name = /filename="(.+)"/.exec(response.headers.get("content-disposition"))[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return decodeURIComponent(response.headers.get("wordkin-notes")).split("\n").map((text) => note(text));
}

async function download({ pairs, ...values }) {
  await settled();
  return get("export", { ...values, accepted_only: pairs === "accepted", new_only: pairs === "new" }, { read: save });
}

export function exportSection() {
  const outcome = h("div", { role: "status" });
  const field = (label, control) => h("label", null, h("span", null, label), control);
  const input = (name, attributes) => h("input", { name, value: parameter(name), ...attributes });
  const flag = (name) => input(name, { type: "checkbox", value: "true", checked: parameter(name) === "true" });
  const choice = (name, options) => select({ name }, options, parameter(name));
  // A disabled field is neither checked nor sent.
  const unreviewed = h(
    "fieldset", null,
    field("Kind", choice("kind", ANY_KIND)),
    field("Lowest score", input("min_score", { type: "number", min: 0, step: "any", placeholder: "any" })),
    field("Mutual only", flag("mutual")),
  );
  const form = h(
    "form.export", null,
    field("Format", choice("to", TARGETS)),
    field("Pairs", choice("pairs", SCOPES)),
    field("Most for a word", input("top", { type: "number", min: 1, max: 100, placeholder: "all accepted, or 10" })),
    field("Both ways", flag("both_ways")),
    unreviewed,
    h("button.primary", null, "Download"),
    outcome,
  );
  const showFields = () => (unreviewed.disabled = unreviewed.hidden = form.elements.pairs.value === "accepted");
  form.onchange = ({ target }) => {
    history.replaceState(history.state, "", here({ [target.name]: target.type === "checkbox" ? target.checked : target.value }));
    showFields();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    pending(outcome, "Writing the file", download(Object.fromEntries(new FormData(form))));
  };
  showFields();
  return h("section.exporting", null, heading("Export"), form);
}
