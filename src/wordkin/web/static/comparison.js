// Any two terms: how they stand together, and which contexts they share.

import { change, conditions, go, here, ownDocuments, parameter, parameters, quoted, view, whole } from "./address.js";
import { csv, get } from "./api.js";
import { chart } from "./chart.js";
import { bothWays, decisionButtons } from "./deciding.js";
import { counted, csvLink, direction, h, heading, lead, menu, note, number, pending, relationName, showMore, table, tag, title, warnings, word } from "./dom.js";
import { HINT, sideBySide } from "./evidence.js";
import { KINDS, thesaurusScope } from "./neighbors.js";
import { termBox } from "./search.js";

const BASELINES = { chance: "Against chance", document: "Against shuffled documents" };
const [FEW, MANY] = [12, 60];

// A window context is shown as a frame: the dash stands for the word, and each dot for any other.
function contextLabel({ relation, word: text }) {
  if (!/^[+-]\d+$/.test(relation)) return [relationName(relation), " ", word(text)];
  const offset = Number(relation);
  const gap = h("span.slot", null, " · ".repeat(Math.abs(offset) - 1) || " ");
  const parts = [h("span.slot", null, "—"), gap, word(text)];
  const title = `${counted(Math.abs(offset), "word")} ${offset < 0 ? "before" : "after"}`;
  return h("span.frame", { dir: direction(text), title }, offset < 0 ? parts.reverse() : parts);
}

// A thesaurus's counts come from its own documents, and so do their lines.
function linesOf(result, which, more) {
  const pos = which ? result.second_pos : result.first_pos;
  return view("/lines", { term: result.terms[which], pos, ...ownDocuments(result.provenance.settings.where), ...more });
}

function contextTable(result, name, uses, side) {
  const lines = (use, which) => linesOf(result, which, { near: quoted(use.word), near_pos: use.pos, relation: use.relation });
  const count = (use, which) =>
    h("td", null, use.counts[which] ? h(which ? "a.second" : "a.first", { href: lines(use, which) }, number(use.counts[which])) : "0");
  const row = (use) => h("tr", null, h("td", null, h("a", { href: lines(use, side) }, contextLabel(use))), count(use, 0), count(use, 1));
  const names = [h("bdi.first", null, result.first), h("bdi.second", null, result.second)];
  return h("div", null, h("h3", null, name), uses.length ? table(["Context", ...names], uses.map(row)) : note("None."));
}

function contextsSection(result, asked) {
  const [framed, scope] = [result.provenance.settings.contexts === "window", thesaurusScope(result.provenance.settings)];
  return h(
    "section.contexts", null,
    heading("Contexts", csvLink(csv("compare", asked))),
    note(
      framed && "The dash stands for the word, and a dot for any other. ",
      "Each count opens its lines.",
      scope && ` They are from ${scope}.`,
    ),
    h(
      "div.thirds", null,
      contextTable(result, "Shared", result.shared, 0),
      contextTable(result, ["Typical of ", h("span.first", null, word(result.first))], result.first_only, 0),
      contextTable(result, ["Typical of ", h("span.second", null, word(result.second))], result.second_only, 1),
    ),
    asked.top < MANY && result.first_only.length === asked.top && showMore(here({ top: MANY })),
  );
}

function affinitySection(pair) {
  const asked = { ...pair, where: conditions(), baseline: parameter("baseline") };
  const lines = { term: pair.first, pos: pair.pos, near: pair.second, near_pos: pair.second_pos };
  const content = get("affinity", asked).then((result) => [chart(result, lines), h("p.verdict", null, result.notes.join(" "))]);
  return h(
    "section.affinity", null,
    heading("Attraction by distance", menu("Baseline", BASELINES, asked.baseline, (baseline) => change({ baseline })), csvLink(csv("affinity", { ...asked, bars: true }))),
    pending(h("div.chart-place"), "Measuring distances", content),
  );
}

function judgingSection(pair, { kind, contrast, review } = {}) {
  const reviewable = review?.term && review.neighbor && review.term !== review.neighbor;
  return h(
    "section.judging", null,
    heading("Synonym?", reviewable && bothWays()),
    kind && h("p", null, "Kind: ", h("strong", null, KINDS[kind].one), `, with a contrast of ${contrast.toFixed(2)}.`),
    pending(h("div.evidence"), "Looking for the two together", sideBySide(pair, 6)),
    note(HINT),
    reviewable && h("div", { "data-row": true }, decisionButtons(review, { labelled: true })),
    reviewable && h("p.keys", null, h("span", null, h("kbd", null, "↓"), "then a key decides")),
  );
}

// A part of speech stays with a term that is not retyped.
function pairForm(asked) {
  const onsubmit = (event) => {
    event.preventDefault();
    const [first, second] = ["first", "second"].map((name) => event.target.elements[name].value.trim());
    const tags = { pos: first === asked.first ? asked.pos : null, second_pos: second === asked.second ? asked.second_pos : null };
    go(here({ first, second, ...tags }));
  };
  const box = (name, label) => termBox({ name, value: asked[name], "aria-label": label, placeholder: label });
  return h("form.pair", { onsubmit }, box("first", "First term"), box("second", "Second term"), h("button", null, "Compare"));
}

function summary(result) {
  const count = (which) => h("a", { href: linesOf(result, which) }, number(result.frequencies[which]));
  const scope = thesaurusScope(result.provenance.settings);
  return [`Similarity ${result.score.toFixed(3)} · ${counted(result.shared_total, "shared context")} · `, count(0), " and ", count(1), " occurrences", scope && `, from ${scope}`, " · "];
}

export async function comparisonView(corpus) {
  const asked = { ...parameters("first", "second", "pos", "second_pos"), top: whole("top") || FEW };
  if (!asked.first || !asked.second) return { title: "Compare", content: title("Compare two terms", pairForm(asked)) };
  const result = corpus.thesaurus ? await get("compare", asked) : undefined;
  const [first, second] = result?.terms ?? [asked.first, asked.second];
  const pair = { first, second, pos: result?.first_pos ?? asked.pos, second_pos: result?.second_pos ?? asked.second_pos };
  const name = (term, pos, side) => h(`a.${side}`, { href: view("/word", { term, pos }) }, word(result?.[side] ?? term), tag(pos));
  const swapped = here({ first: second, second: first, pos: pair.second_pos, second_pos: pair.pos });
  const content = [
    h(
      "div.headword", null,
      title([name(first, pair.pos, "first"), h("span.and", null, " and "), name(second, pair.second_pos, "second")], lead(result && summary(result), h("a", { href: swapped }, "swap"))),
      pairForm(asked),
    ),
    result && warnings([...result.warnings, result.review.error]),
    h("div.columns.aside", null, judgingSection(pair, result), affinitySection(pair)),
    result && contextsSection(result, asked),
  ];
  return { title: `${first} and ${second}`, content };
}
