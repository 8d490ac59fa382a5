// The decisions so far, and the export.

import { address, get, quoted, request, view } from "./api.js";
import { decisionButtons, settled } from "./deciding.js";
import { fill, h, heading, note, number, pending, select, table, word } from "./dom.js";
import { currentOffset, pager } from "./paging.js";

const PAGE = 50;
const TARGETS = { solr: "Solr or Lucene", elasticsearch: "Elasticsearch", mythes: "LibreOffice (MyThes)", csv: "CSV", parquet: "Parquet" };
const SCOPES = { true: "Accepted only", false: "Accepted and unreviewed" };

async function download(values) {
  await settled();
  const response = await request(address("/api/export", values));
  const name = /filename="(.+)"/.exec(response.headers.get("content-disposition"))[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return decodeURIComponent(response.headers.get("wordkin-notes")).split("\n").map((text) => note(text));
}

function exportForm() {
  const outcome = h("div", { role: "status" });
  const field = (label, control) => h("label", null, h("span", null, label), control);
  const onsubmit = (event) => {
    event.preventDefault();
    pending(outcome, "Writing the file", download(Object.fromEntries(new FormData(event.target))));
  };
  return h(
    "form.export", { onsubmit },
    field("Format", select({ name: "to" }, TARGETS)),
    field("Pairs", select({ name: "accepted_only" }, SCOPES)),
    field("Most for a word", h("input", { name: "top", type: "number", min: 1, max: 100, value: 10 })),
    h(
      "div.unreviewed", null,
      field("Lowest score", h("input", { name: "min_score", type: "number", min: 0, step: "any", placeholder: "any" })),
      field("Mutual only", h("input", { name: "mutual", type: "checkbox" })),
    ),
    h("button.primary", null, "Download"),
    outcome,
  );
}

export async function reviewView() {
  const offset = currentOffset();
  await settled();
  const page = await get("review", { offset, top: PAGE });
  const summary = h("span");
  const summarize = ({ total, accepted }) => fill(summary, `${number(accepted)} accepted · ${number(total - accepted)} rejected`);
  const onSaved = () => get("review", { top: 1 }).then(summarize);
  const row = (pair) => {
    const href = view("/compare", { first: quoted(pair.term), second: quoted(pair.neighbor) });
    return h(
      "tr", { "data-row": true },
      h("td", null, h("a", { href }, word(pair.term), h("span.slot", null, " → "), word(pair.neighbor))),
      h("td", null, decisionButtons(pair, { onSaved })),
    );
  };
  const content = [
    h("header.title", null, h("h1", null, "Review"), h("p.lead", null, summarize(page))),
    h(
      "div.columns", null,
      h(
        "section", null,
        heading("Decisions, latest first"),
        page.total
          ? table(["Pair", "Synonym?"], page.decisions.map(row))
          : h("p", null, "None yet. Look up a word, move to a neighbor with ", h("kbd", null, "j"), ", and press ", h("kbd", null, "a"), " to accept it or ", h("kbd", null, "r"), " to reject it."),
        pager(offset, PAGE, page.total),
        note("Kept in ", h("code", null, page.file), ", which you can edit and put under version control."),
      ),
      h("section", null, heading("Export"), exportForm()),
    ),
  ];
  return { title: "Review", content };
}
