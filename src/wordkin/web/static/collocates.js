// The words found with a word: near it, or as a word sketch by grammatical relation.

import { change, conditions, quoted, view } from "./address.js";
import { csv } from "./api.js";
import { csvLink, h, heading, menu, meter, note, number, relationName, row, table, tag, word } from "./dom.js";

const MEASURES = { logdice: "logDice", llr: "Log-likelihood", mi: "Mutual information", tscore: "t-score", logratio: "Log ratio", count: "Count" };

export function collocatesSection({ term, pos, collocates: result }) {
  const { measure, by_relation, left: window, top } = result.provenance.settings;
  const all = result.collocates;
  const score = (value) => (value < 100 && measure !== "count" ? value.toFixed(1) : number(Math.round(value)));

  function collocateRow(one) {
    const href = view("/lines", { term, pos, near: quoted(one.term), near_pos: one.pos, relation: one.relation, window });
    const hasHomonym = all.some((other) => other !== one && other.term === one.term && other.relation === one.relation);
    return row(
      [h("a", { href }, word(one.term)), hasHomonym && tag(one.pos)],
      [!by_relation && meter(one.score / all[0].score), h("span.figure", null, score(one.score))],
      h("a", { href, tabindex: -1 }, number(one.count)),
    );
  }

  const list = (name, members) => table([name, "Score", "Lines"], members.map(collocateRow));
  const relations = [...new Set(all.map((one) => one.relation))];
  const half = Math.ceil(all.length / 2);
  const lists = by_relation
    ? relations.map((name) => list(relationName(name), all.filter((one) => one.relation === name)))
    : [all.slice(0, half), all.slice(half)].filter((part) => part.length).map((part) => list("Collocate", part));
  return h(
    "section.collocates", null,
    heading(
      by_relation ? "Word sketch" : "Found nearby",
      menu("Collocation measure", MEASURES, measure, (chosen) => change({ measure: chosen })),
      csvLink(csv("collocates", { term, pos, where: conditions(), measure, by_relation, top })),
    ),
    all.length
      ? [h(by_relation ? "div.relations" : "div.halves", null, lists), note(`Counts ${result.counting}. Score: ${result.measure}.`)]
      : note("No word occurs twice with it. Its lines show all that there is."),
  );
}
