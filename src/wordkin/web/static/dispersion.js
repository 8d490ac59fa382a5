// Where a term occurs: a strip of marks for all the text, and for each document that holds it most.

import { view } from "./address.js";
import { csv, getDispersion } from "./api.js";
import { counted, csvLink, h, heading, note, notes, number, pending, row, table, word } from "./dom.js";

/** @param {Api.Strip} strip */
const marks = ({ marks, count }) => h("span.strip", { role: "img", "aria-label": counted(count, "line") }, marks.map((at) => h("i", { "--at": at })));

/** @param {string} term @param {Page.Values} more @param {string[]} where @param {string[]} shown The warnings that the view has already. */
export function dispersionSection(term, more, where, shown) {
  const query = { term, ...more, where, dispersion: true };
  const content = getDispersion(query).then(({ strips: [whole, ...documents], rows, total, warnings }) => {
    /** @param {Api.Strip} strip @param {string[]} among */
    const cells = (strip, among) =>
      row(strip.document === null ? "All the text" : h("bdi.key", { title: strip.document }, strip.document), marks(strip), h("a", { href: view("/lines", { term, ...more, where: among }) }, number(strip.count)));
    return [
      table(["Document", "From start to end", "Lines"], [cells(whole, where), documents.map((strip, place) => cells(strip, rows[place].where))]),
      rows.reduce((sum, { count }) => sum + count, 0) < total && note(`The ${documents.length} documents with the most lines.`),
      whole.dp !== null && note(`DP: ${whole.dp.toFixed(2)}, where 0 is even over the documents and 1 is bunched.`),
      notes(warnings.filter((text) => !shown.includes(text))),
    ];
  });
  return h("section.dispersion", null, heading(["Where ", word(term), " occurs"], csvLink(csv("frequencies", query))), pending(h("div"), "Counting", content));
}
