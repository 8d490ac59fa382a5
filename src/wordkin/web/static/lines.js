// Concordance lines.

import { conditions, csv, get, parameters, view } from "./api.js";
import { span } from "./chart.js";
import { counted, csvLink, direction, h, heading, note, number, relationName, word } from "./dom.js";
import { currentOffset, pager } from "./paging.js";

const KEYS = ["term", "pos", "near", "near_pos", "distance", "window", "relation"];
const PAGE = 25;
const MOST_CSV_ROWS = 10000;

function title(term, near, { distance, left, relation }) {
  const joined = (first, how, second) => [first, h("span.and", null, " ", how, " "), second];
  if (/^[+-]\d+$/.test(relation)) return joined(near, span(Number(relation), Number(relation)), term);
  if (relation) return joined(term, ["→ ", relationName(relation), " →"], near);
  if (distance) return joined(near, span(...distance), term);
  return near ? joined(near, left ? `within ${counted(left, "word")} of` : "near", term) : term;
}

function lineItem(line, metadata, dir) {
  const marked = line.near && [line.near[0], h("mark", null, line.near[1]), line.near[2]];
  const fields = Object.entries(metadata).map(([field, value]) => `${field}: ${value}`);
  const elsewhere = line.near_document && `The other word is in ${line.near_document}`;
  const details = [line.document, ...fields, elsewhere].filter(Boolean).join("\n");
  return h(
    "li", null,
    h(
      "div.line", { dir },
      h("span.left", null, line.distance < 0 ? marked : line.left),
      h("strong.match", null, line.match),
      h("span.right", null, line.distance > 0 ? marked : line.right),
    ),
    h("div.source", { title: details }, [line.document, ...Object.values(metadata)].map((text) => h("bdi", null, text))),
  );
}

export async function linesView() {
  const asked = { ...Object.fromEntries(KEYS.map((key) => [key, parameters().get(key)])), where: conditions() };
  const offset = currentOffset();
  const { term, near, total, lines, metadata, provenance } = await get("concordance", { ...asked, offset, top: PAGE });
  const name = (text, pos, side) => h(`a.${side}`, { href: view("/word", { term: text, pos }) }, word(text));
  const dir = direction(lines.map((line) => line.left + line.match + line.right).join());
  const range = lines.length ? `${number(offset + 1)}–${number(offset + lines.length)} of ` : "";
  const capped = total > MOST_CSV_ROWS;
  const download = csv("concordance", { ...asked, top: MOST_CSV_ROWS, offset: capped ? offset : null });
  const content = [
    h(
      "header.title", null,
      h("h1", null, title(name(term, asked.pos, "first"), near && name(near, asked.near_pos, "second"), provenance.settings)),
    ),
    h(
      "section", null,
      heading(range + counted(total, "line"), total > 0 && csvLink(download, capped ? `CSV of ${number(MOST_CSV_ROWS)} from here` : "CSV")),
      !total && note("There is no such line. Remove a filter, or go back and choose another count."),
      h("ol.lines", null, lines.map((line, place) => lineItem(line, metadata[place], dir))),
      pager(offset, PAGE, total),
    ),
  ];
  return { title: `Lines of ${term}`, content };
}
