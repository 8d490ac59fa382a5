// The words used like a word, set apart by kind, with the review of each.

import { conditions, ownDocuments, quoted, view } from "./address.js";
import { csv } from "./api.js";
import { bothWays, decisionButtons } from "./deciding.js";
import { chance, csvLink, h, heading, meter, note, number, table, tag, warnings, word } from "./dom.js";
import { evidenceDock } from "./evidence.js";
import { inWords } from "./filters.js";

export const KINDS = {
  similar: { one: "similar", many: "Similar" },
  variant: { one: "spelling variant", many: "Spelling variants" },
  abbreviation: { one: "abbreviation", many: "Abbreviations" },
  form: { one: "form of the same word", many: "Forms of the same word" },
  contrast: { one: "opposite or sibling", many: "Opposites and siblings" },
};

export const CONFIDENCE = "Confidence is the chance that a thesaurus would list the two words together.";

/**
 * What a thesaurus's figures were counted in, where that is not what the rest of the page counts.
 * @param {{ where: string[] }} settings
 * @param {Api.Corpus} corpus
 */
export function thesaurusScope({ where }, { thesaurus_stale: stale }) {
  if (!where.length && !conditions().length && !stale) return null;
  const documents = where.length ? `the text whose ${inWords(where)}` : "the whole corpus";
  return `${documents}${stale ? " as it was before the latest additions" : ""}${conditions().length ? ", not from the filtered text" : ""}`;
}

/** @param {Api.Entry} entry @param {number} top @param {Api.Corpus} corpus */
export function neighborsSection({ term, pos, sense, similar, collocates, review }, top, corpus) {
  if (!similar) {
    return h("section", null, heading("Used alike"), note("This index has no thesaurus. Build one with ", h("code", null, "wordkin thesaurus INDEX"), ", then reload."));
  }
  const { where } = similar.provenance.settings;
  const [dock, withEvidence] = evidenceDock();
  const { neighbors } = similar;

  /** @param {Api.Neighbor} neighbor */
  function row(neighbor) {
    const pair = { first: term, second: quoted(neighbor.term), pos, second_pos: neighbor.pos };
    const decided = { neighbor: neighbor.term, decision: review.decisions[neighbors.indexOf(neighbor)] };
    return h(
      "tr", withEvidence(pair),
      h("td", null, h("a", { href: view("/compare", pair) }, word(neighbor.term)), neighbor.pos !== pos && tag(neighbor.pos)),
      h("td", { title: `Similarity ${neighbor.score.toFixed(3)}` }, meter(neighbor.confidence), h("span.figure", null, chance(neighbor.confidence))),
      h("td", null, h("a", { href: view("/lines", { term: pair.second, pos: neighbor.pos, ...ownDocuments(where) }) }, number(neighbor.frequency))),
      review.term && h("td", null, review.term !== neighbor.term && decisionButtons({ term: review.term, ...decided })),
    );
  }

  const rows = Object.entries(KINDS).flatMap(([kind, { many }]) => {
    const members = neighbors.filter((neighbor) => neighbor.kind === kind);
    return members.length ? [h("tr.kind", null, h("th", { colspan: review.term ? 4 : 3, scope: "colgroup" }, many)), members.map(row)] : [];
  });
  const scope = thesaurusScope({ where }, corpus);
  return h(
    "section.neighbors", null,
    heading("Used alike", review.term && bothWays(), csvLink(csv("similar", { term, pos, sense, top }))),
    warnings([...similar.warnings.filter((text) => !collocates.warnings.includes(text)), review.error]),
    scope && note(`From ${scope}.`),
    rows.length ? [table(["Neighbor", "Confidence", "Lines", Boolean(review.term) && "Synonym?"], rows), dock, note(CONFIDENCE)] : note("No word shares a context with it. Try a commoner word."),
  );
}
