// The words that two parts use differently, and one term in both parts.

import { change, go, here, parameter, parameters, quoted, view, whole } from "./address.js";
import { csv, get } from "./api.js";
import { checkbox, counted, csvLink, forPage, h, heading, meter, note, number, pending, percent, rate, row, showMore, sizeOf, table, tag, warnings, word } from "./dom.js";
import { inColumns, tagMenu } from "./lists.js";
import { askedParts, partCount, partName, partsPage, SIDES } from "./parts.js";
import { termForm } from "./search.js";

const [FEW, MANY] = [60, 1000];
const WINDOW = 5;

/** @param {number | null} chance @param {boolean} significant */
const verdict = (chance, significant) => (chance == null ? "untested" : significant ? h("strong", null, "yes") : "no");
const partHeads = () => [h("span.first", null, "First"), h("span.second", null, "Second")];
/** @param {number[]} counts @param {Page.Values} lines */
const bothCounts = (counts, lines) => counts.map((count, side) => partCount(side, count, lines));

/** @param {number} top @param {Api.Changes} result */
function changeList(top, result) {
  /** @param {Api.Change} change */
  const cells = ({ term, pos, score, q, significant, frequencies, query }) =>
    row(
      [h("a", { href: here({ term: quoted(term), pos, top: null }) }, word(term)), tag(pos)],
      [meter(score / result.changes[0].score), score.toFixed(3)],
      verdict(q, significant),
      ...bothCounts(frequencies, { term: query, pos }),
    );
  return [
    h(
      "p", null,
      `Of ${counted(result.tested, "word")} tested, ${number(result.significant)} differ beyond chance.`,
      2 * result.significant > result.tested && " That is most of them, so the parts differ as wholes: go by the score.",
    ),
    inColumns(["Word", "Score", "Significant", ...partHeads()], result.changes.map(cells)),
    note("Score: how far the topics around a word moved, beyond what shuffled documents show. ", forPage(result.warnings.join(" "))),
    top < MANY && result.changes.length === top && showMore(here({ top: MANY })),
  ];
}

/** @param {Api.TermChange} result @param {Api.Tag} pos */
function figuresTable({ term, parts, rate: rates, use, senses }, pos) {
  /** @param {Api.SenseChange} change */
  const senseRow = ({ sense, name, label, counts, shares, q, significant }) =>
    row(
      [name ? h("bdi", null, `${name}: `) : `Sense ${sense}: `, word(label)],
      ...bothCounts(counts, { term, pos, sense: name ?? sense }).map((link, side) => [link, ` (${percent(shares[side])})`]),
      verdict(q, significant),
    );
  return table(["Figure", ...partHeads(), "Significant"], [
    row("Lines", ...bothCounts(parts.map((part) => part.count), { term, pos }), ""),
    row("Documents", ...parts.map((part) => number(part.documents)), ""),
    row("Per million words", ...parts.map((part) => rate(part.per_million)), verdict(rates.p, rates.significant)),
    row(use.score == null ? "Use" : `Use moved by ${use.score.toFixed(3)}`, "", "", verdict(use.p, use.significant)),
    senses.map(senseRow),
  ]);
}

/** @param {Api.TermChange} result @param {Api.Tag} pos @param {number} side */
function sideSection({ term, parts, gained, lost }, pos, side) {
  /** @param {Api.Neighbor} other */
  const neighbor = (other) => h("a", { href: view("/compare", { first: term, pos, second: quoted(other.term), second_pos: other.pos, where: null }) }, word(other.term));
  /** @param {Api.CollocateChange} other */
  const collocate = (other) =>
    row(word(other.term), ...bothCounts(other.counts, { term, pos, near: other.query, near_pos: other.pos, window: WINDOW }), verdict(other.q, other.significant));
  const collocates = side ? lost : gained;
  return h(
    `section.${SIDES[side]}-part`, null,
    h("h3", null, partName(side)),
    parts[side].neighbors.length > 0 && h("p.listed", null, h("span", null, "used like"), parts[side].neighbors.map(neighbor)),
    collocates.length ? table(["More often with", ...partHeads(), "Significant"], collocates.map(collocate)) : note("No collocate is commoner here."),
  );
}

/** @param {Api.Tag} pos @param {Api.TermChange} result */
const termChange = (pos, result) => [
  warnings(result.warnings),
  h("div.columns.figures", null, figuresTable(result, pos), note("A difference is significant if shuffling the documents between the parts rarely gives one as large. Neighbors have no test of their own: trust them where the use has moved significantly.")),
  h("div.columns", null, SIDES.map((_, side) => sideSection(result, pos, side))),
];

/** @param {Api.Corpus} corpus @param {Page.ShowSizes} showSizes */
function changesSection(corpus, showSizes) {
  const { term, pos } = parameters("term", "pos");
  const asked = { term, pos, ...askedParts(), all_words: !term && parameter("all_words") === "true", top: term ? null : whole("top") || FEW };
  const content = get("changes", asked).then((result) => {
    showSizes(...("parts" in result ? result.parts.map((part) => part.scope) : [result.scope, result.against]).map(sizeOf));
    return "parts" in result ? termChange(pos, result) : changeList(asked.top ?? FEW, result);
  });
  return h(
    "section.changes", null,
    heading(term ? [h("a", { href: view("/word", { term, pos }) }, word(term)), tag(pos), " in both parts"] : "Most changed in use", csvLink(csv("changes", asked))),
    h(
      "div.toolbar", null,
      termForm("One term in both parts", "One term…", (typed) => go(here({ term: typed, pos: null, top: null }))),
      term ? h("a", { href: here({ term: null, pos: null }) }, "Back to the most changed words") : [tagMenu(corpus, 1), !pos && checkbox("Numbers and names too", asked.all_words, (all_words) => change({ all_words }))],
    ),
    pending(h("div"), term ? "Comparing its uses" : "Testing each word against shuffled documents", content),
  );
}

/** @param {Api.Corpus} corpus */
export function changesView(corpus) {
  const title = parameter("term") ? `${parameter("term")} in two parts` : "Changes";
  return { title, content: partsPage(corpus, (showSizes) => changesSection(corpus, showSizes)) };
}
