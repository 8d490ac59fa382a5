// The words found with a word: near it, or as a word sketch by grammatical relation.

import { change, conditions, quoted, view } from "./address.js";
import { csv } from "./api.js";
import { checkbox, csvLink, h, heading, menu, note, number, relationName, row, table, tag, word } from "./dom.js";
import { quotations } from "./lines.js";

const MEASURES = { logdice: "logDice", llr: "Log-likelihood", mi: "Mutual information", tscore: "t-score", logratio: "Log ratio", count: "Count" };

/** @param {Api.Entry} entry */
export function collocatesSection({ term, pos, sense, collocates: result }) {
  const { measure, by_relation, left: window, top, examples } = result.provenance.settings;
  const all = result.collocates;
  /** @param {number} value */
  const score = (value) => (value < 100 && measure !== "count" ? value.toFixed(1) : number(Math.round(value)));

  /** @param {Api.Collocate} one */
  function collocateRow(one) {
    const href = view("/lines", { term, pos, sense, near: quoted(one.term), near_pos: one.pos, relation: one.relation, window });
    const hasHomonym = all.some((other) => other !== one && other.term === one.term && other.relation === one.relation);
    const figures = row(
      [h("a", { href }, word(one.term)), hasHomonym && tag(one.pos)],
      score(one.score),
      number(one.documents),
      h("a", { href, tabindex: -1 }, number(one.count)),
    );
    return [figures, one.examples.length > 0 && h("tr.quoted", null, h("td", { colspan: 4 }, quotations(one.examples)))];
  }

  /** @param {Page.Content} name @param {Api.Collocate[]} members */
  const list = (name, members) => table([name, "Score", "Docs", "Lines"], members.map(collocateRow));
  const relations = [...new Set(all.map((one) => one.relation))];
  const half = examples ? all.length : Math.ceil(all.length / 2);
  const lists = by_relation
    ? relations.map((name) => list(relationName(name ?? ""), all.filter((one) => one.relation === name)))
    : [all.slice(0, half), all.slice(half)].filter((part) => part.length).map((part) => list("Collocate", part));
  return h(
    "section.collocates", null,
    heading(
      by_relation ? "Word sketch" : "Found nearby",
      checkbox("Examples", examples > 0, (wanted) => change({ examples: wanted && 1 })),
      menu("Collocation measure", MEASURES, measure, (chosen) => change({ measure: chosen })),
      csvLink(csv("collocates", { term, pos, sense, where: conditions(), measure, by_relation, top, examples })),
    ),
    all.length
      ? [h(examples ? "div" : by_relation ? "div.relations" : "div.halves", null, lists), note(`Listed: ${result.selection}. Counts ${result.counting}. Score: ${result.measure}.`)]
      : note("No word occurs twice with it. Its lines show all that there is."),
  );
}
