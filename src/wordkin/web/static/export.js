// The form that downloads an export. Its choices are kept in the address.

import { here, parameter } from "./address.js";
import { getExport } from "./api.js";
import { settled } from "./decisions.js";
import { h, heading, notes, pending, select, submitting } from "./dom.js";
import { editsSettled } from "./edits.js";
import { KINDS } from "./neighbors.js";
import { listControl } from "./sent-list.js";

const TARGETS = { solr: "Solr or Lucene", elasticsearch: "Elasticsearch", oxt: "LibreOffice extension", mythes: "MyThes files", csv: "CSV", parquet: "Parquet", dmlex: "Kept entries, DMLex", tei: "Kept entries, TEI Lex-0" };
const SCOPES = { all: "Accepted and safe", accepted: "Accepted only", new: "Unreviewed only" };
const SEARCH_ENGINES = ["solr", "elasticsearch"];
const STOP_LIST = "export_stop_list"; // a search engine's own, and not that of the lists of words
const ANY_KIND = [["", "Any kind"], ...Object.entries(KINDS).map(([kind, { many }]) => [kind, many])];

/** @param {Response} response */
async function save(response) {
  const name = /filename="(.+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return notes(decodeURIComponent(response.headers.get("wordkin-notes") ?? "").split("\n"));
}

/** @param {Page.Values} choices */
async function download({ pairs, ...values }) {
  await settled();
  return getExport({ ...values, stop_list: parameter(STOP_LIST), accepted_only: pairs === "accepted", new_only: pairs === "new" }, save);
}

/** A button for one export, with its outcome. @param {string} label @param {Page.Values} values */
export function downloadButton(label, values) {
  const outcome = h("div.outcome", { role: "status" });
  const onclick = () => pending(outcome, "Writing the file", editsSettled().then(() => getExport(values, save)));
  return [h("button", { type: "button", onclick }, `Download ${label}`), outcome];
}

export function exportSection() {
  const outcome = h("div", { role: "status" });
  /** @param {string} label @param {Element} control */
  const field = (label, control) => h("label", null, h("span", null, label), control);
  /** @param {string} name @param {Page.Attributes} attributes */
  const input = (name, attributes) => h("input", { name, value: parameter(name), ...attributes });
  /** @param {string} name */
  const flag = (name) => input(name, { type: "checkbox", value: "true", checked: parameter(name) === "true" });
  /** @param {string} name @param {Page.Choices} options */
  const choice = (name, options) => select({ name }, options, parameter(name));
  const [to, pairs, kind] = [choice("to", TARGETS), choice("pairs", SCOPES), choice("kind", ANY_KIND)];
  const top = input("top", { type: "number", min: 1, max: 100 });
  const unreviewed = h(
    "fieldset", null,
    field("Kind", kind),
    field("Lowest confidence", input("min_confidence", { type: "number", min: 0, max: 1, step: "any", placeholder: "from 0 to 1" })),
    field("Mutual only", flag("mutual")),
  );
  const form = h(
    "form.export", null,
    field("Format", to),
    field("Pairs", pairs),
    field("Most for a word", top),
    h("div.setting", null, h("span", null, "Words to leave out"), listControl("stop_list", { key: STOP_LIST })),
    field("Both ways", flag("both_ways")),
    unreviewed,
    h("button.primary", null, "Download"),
    outcome,
  );
  const values = () => Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));

  function showFields() {
    const [accepted, forSearch] = [pairs.value === "accepted", SEARCH_ENGINES.includes(to.value)];
    unreviewed.disabled = unreviewed.hidden = accepted; // a disabled field is neither checked nor sent
    pairs.options[0].text = forSearch && !top.value && !kind.value ? SCOPES.all : "Accepted and unreviewed";
    top.placeholder = accepted ? "all accepted" : forSearch ? "safe pairs only" : "10";
  }

  form.onchange = () => {
    history.replaceState(history.state, "", here({ both_ways: null, mutual: null, ...values() }));
    showFields();
  };
  form.onsubmit = submitting(() => pending(outcome, "Writing the file", download(values())));
  showFields();
  return h("section.exporting", null, heading("Export"), form);
}
