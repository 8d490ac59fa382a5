// Any two terms: how they stand together, and which contexts they share.

import { accentChoice } from "./accents.js";
import { change, conditions, go, here, ownDocuments, parameter, parameters, quoted, view, whole } from "./address.js";
import { csv, get } from "./api.js";
import { chart } from "./chart.js";
import { bothWays, decisionButtons } from "./deciding.js";
import { chance, counted, csvLink, direction, h, heading, lead, menu, note, number, pending, relationName, showMore, submitting, table, tag, title, warnings, word } from "./dom.js";
import { HINT, sideBySide } from "./evidence.js";
import { KINDS, thesaurusScope } from "./neighbors.js";
import { termBox, typedIn } from "./search.js";

const BASELINES = { chance: "Against chance", document: "Against shuffled documents" };
const [FEW, MANY] = [12, 60];

/** A window context is shown as a frame: the dash stands for the word, and each dot for any other. @param {Api.ContextUse} use */
function contextLabel({ relation, word: text }) {
  if (!/^[+-]\d+$/.test(relation)) return [relationName(relation), " ", word(text)];
  const offset = Number(relation);
  const gap = h("span.slot", null, " · ".repeat(Math.abs(offset) - 1) || " ");
  const parts = [h("span.slot", null, "—"), gap, word(text)];
  const title = `${counted(Math.abs(offset), "word")} ${offset < 0 ? "before" : "after"}`;
  return h("span.frame", { dir: direction(text), title }, offset < 0 ? parts.reverse() : parts);
}

/**
 * A thesaurus's counts come from its own documents, and so do their lines.
 * @param {Api.Comparison} result
 * @param {number} which
 * @param {Page.Values} [more]
 */
function linesOf(result, which, more) {
  const pos = which ? result.second_pos : result.first_pos;
  return view("/lines", { term: result.terms[which], pos, ...ownDocuments(result.provenance.settings.where), ...more });
}

/** @param {Api.Comparison} result @param {Page.Content} name @param {Api.ContextUse[]} uses @param {number} side */
function contextTable(result, name, uses, side) {
  /** @param {Api.ContextUse} use @param {number} which */
  const lines = (use, which) => linesOf(result, which, { near: quoted(use.word), near_pos: use.pos, relation: use.relation });
  /** @param {Api.ContextUse} use @param {number} which */
  const count = (use, which) =>
    h("td", null, use.counts[which] ? h(which ? "a.second" : "a.first", { href: lines(use, which) }, number(use.counts[which])) : "0");
  /** @param {Api.ContextUse} use */
  const row = (use) => h("tr", null, h("td", null, h("a", { href: lines(use, side) }, contextLabel(use))), count(use, 0), count(use, 1));
  const names = [h("bdi.first", null, result.first), h("bdi.second", null, result.second)];
  return h("div", null, h("h3", null, name), uses.length ? table(["Context", ...names], uses.map(row)) : note("None."));
}

/** @param {Api.Comparison} result @param {Page.Values & { top: number }} asked @param {string | null} scope */
function contextsSection(result, asked, scope) {
  const framed = result.provenance.settings.contexts === "window";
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

/** @param {Page.TermPair} pair */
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

/** @param {Api.Comparison} result */
function verdict({ confidence, kind, speaks_for, speaks_against }) {
  /** @param {string} label @param {string[]} clauses */
  const reasons = (label, clauses) => clauses.length > 0 && [h("dt", null, label), h("dd", null, h("ul", null, clauses.map((clause) => h("li", null, clause))))];
  return [
    h("p", null, h("strong", null, `Confidence ${chance(confidence)}`), " that a thesaurus would list them together.", kind !== "similar" && [" Kind: ", h("strong", null, KINDS[kind].one), "."]),
    h("dl.reasons", null, reasons("For", speaks_for), reasons("Against", speaks_against)),
  ];
}

/** @param {Page.TermPair} pair @param {Api.Comparison | undefined} result */
function judgingSection(pair, result) {
  const { term, neighbor, decision = null } = result?.review ?? {};
  const reviewed = term && neighbor && term !== neighbor ? { term, neighbor, decision } : null;
  return h(
    "section.judging", null,
    heading("Synonym?", reviewed && bothWays()),
    result && verdict(result),
    pending(h("div.evidence"), "Looking for the two together", sideBySide(pair, 6)),
    note(HINT),
    reviewed && h("div", { "data-row": true }, decisionButtons(reviewed, { labelled: true })),
    reviewed && h("p.keys", null, h("span", null, h("kbd", null, "↓"), "then a key decides")),
  );
}

/** A part of speech stays with a term that is not retyped. @param {Record<keyof Page.TermPair, string | null>} asked */
function pairForm(asked) {
  const boxes = [termBox({ value: asked.first, "aria-label": "First term", placeholder: "First term" }), termBox({ value: asked.second, "aria-label": "Second term", placeholder: "Second term" })];
  const onsubmit = submitting(() => {
    const [first, second] = boxes.map(typedIn);
    go(here({ first, second, ...accentChoice(), pos: first === asked.first ? asked.pos : null, second_pos: second === asked.second ? asked.second_pos : null }));
  });
  return h("form.pair", { onsubmit }, boxes, h("button", null, "Compare"));
}

/** @param {Api.Comparison} result @param {string | null} scope */
function summary(result, scope) {
  /** @param {number} which */
  const count = (which) => h("a", { href: linesOf(result, which) }, number(result.frequencies[which]));
  return [`Similarity ${result.score.toFixed(3)} · ${counted(result.shared_total, "shared context")} · `, count(0), " and ", count(1), " occurrences", scope && `, from ${scope}`, " · "];
}

/** @param {Api.Corpus} corpus */
export async function comparisonView(corpus) {
  const asked = { ...parameters("first", "second", "pos", "second_pos"), top: whole("top") || FEW };
  if (!asked.first || !asked.second) return { title: "Compare", content: title("Compare two terms", pairForm(asked)) };
  const result = corpus.thesaurus ? await get("compare", { ...asked, closest: true }) : undefined;
  const scope = result ? thesaurusScope(result.provenance.settings, corpus) : null;
  const [first, second] = result?.terms ?? [asked.first, asked.second];
  const pair = { first, second, pos: result?.first_pos ?? asked.pos, second_pos: result?.second_pos ?? asked.second_pos };
  /** @param {string} term @param {Api.Tag} pos @param {"first" | "second"} side */
  const name = (term, pos, side) => h(`a.${side}`, { href: view("/word", { term, pos }) }, word(result?.[side] ?? term), tag(pos));
  const swapped = here({ first: second, second: first, pos: pair.second_pos, second_pos: pair.pos });
  const content = [
    h(
      "div.headword", null,
      title([name(first, pair.pos, "first"), h("span.and", null, " and "), name(second, pair.second_pos, "second")], lead(result && summary(result, scope), h("a", { href: swapped }, "swap"))),
      pairForm(asked),
    ),
    result && warnings([...result.warnings, result.review.error]),
    h("div.columns.aside", null, judgingSection(pair, result), affinitySection(pair)),
    result && contextsSection(result, { ...pair, top: asked.top }, scope),
  ];
  return { title: `${first} and ${second}`, content };
}
