// Lists of words, n-grams and phrases, and of what a wildcard or a pattern matched.

import { change, conditions, here, parameter, quoted, view, whole } from "./address.js";
import { csv, get } from "./api.js";
import { corpusTitle } from "./corpus.js";
import { csvLink, h, heading, menu, meter, note, number, pending, rate, row, showMore, table, warnings, word } from "./dom.js";
import { quotations } from "./lines.js";
import { listControl } from "./sent-list.js";

const [SAMPLED_LINES, IN_AN_ENTRY, FEW, MANY] = [5, 10, 100, 1000];
export const LENGTHS = { 1: "Single words", 2: "Runs of 2 words", 3: "Runs of 3 words", 4: "Runs of 4 words", 5: "Runs of 5 words" };
const TAGS = { "": "Any part of speech", NOUN: "Nouns", VERB: "Verbs", ADJ: "Adjectives", ADV: "Adverbs", PROPN: "Names" };

/**
 * Where the words have tags, single words can be narrowed to one.
 * @param {Api.Corpus} corpus
 * @param {number} length
 */
export const tagMenu = (corpus, length) => corpus.tagged && corpus.unit === "lemma" && length === 1 && menu("Part of speech", TAGS, parameter("pos") ?? "", (pos) => change({ pos }));

/**
 * A long list runs down one column and then the next.
 * @param {Page.Content[]} names
 * @param {Page.Content[]} rows
 */
export function inColumns(names, rows) {
  const half = rows.length > 2 * IN_AN_ENTRY ? Math.ceil(rows.length / 2) : rows.length;
  return h("div.columns.listing", null, [rows.slice(0, half), rows.slice(half)].filter((part) => part.length).map((part) => h("div.scrolling", null, table(names.map((name) => (name instanceof Node ? name.cloneNode(true) : name)), part))));
}

/** @param {string} text @param {string} term @param {Api.Tag} [pos] */
const entryLink = (text, term, pos) => h("a", { href: view("/word", { term, pos }) }, word(text));
const FREQUENCY_COLUMNS = ["Per million", "Docs", "Lines"];

/** @param {Api.Frequency[]} rows @param {Api.Tag} pos */
function frequencyRows(rows, pos) {
  return rows.map(({ key, query, matched, count, documents, per_million }) =>
    row(
      entryLink(key, quoted(key), pos),
      [meter(count / rows[0].count), h("span.figure.wide", null, rate(per_million))],
      number(documents),
      h("a", { href: view("/lines", { term: query, matched, pos }) }, number(count)),
    ),
  );
}

/** @param {Api.Term} entry */
export function matchedSection({ term, pos }) {
  const asked = { term, pos, where: conditions(), top: IN_AN_ENTRY };
  const content = get("frequencies", asked).then(({ rows }) => [
    table(["Text", ...FREQUENCY_COLUMNS], frequencyRows(rows, pos)),
    rows.length === IN_AN_ENTRY && h("p.more", null, h("a", { href: view("/list", { term, pos }) }, "More of what it matched")),
  ]);
  const sample = { term, pos, where: conditions(), top: SAMPLED_LINES, sort: "random", width: 10 };
  const lines = get("concordance", sample).then((result) => quotations(result.lines));
  return [
    h("section.matched", null, heading("What it matched", csvLink(csv("frequencies", asked))), pending(h("div"), "Counting", content)),
    h("section", null, heading("A few lines, at random", csvLink(csv("concordance", sample))), pending(h("div"), "Reading", lines)),
  ];
}

/** @param {number} top */
async function phraseList(top) {
  const asked = { where: conditions(), top };
  const result = await get("phrases", asked);
  /** @param {Api.Phrase} phrase */
  const cells = ({ term, score, documents, count }) =>
    row(entryLink(term, quoted(term)), score.toFixed(1), number(documents), h("a", { href: view("/lines", { term: quoted(term) }) }, number(count)));
  const names = ["Phrase", "Score", "Docs", "Lines"];
  return { result, name: "Phrases that hold together best", names, rows: result.phrases.map(cells), download: csv("phrases", asked) };
}

/** @param {number} top @param {string | null} term @param {string} length */
async function frequencyList(top, term, length) {
  const asked = { term, length, pos: parameter("pos"), stop_list: parameter("stop_list"), where: conditions(), top };
  const result = await get("frequencies", asked);
  const name = term ? ["What ", word(term), " matched"] : "The commonest";
  return { result, name, names: ["Text", ...FREQUENCY_COLUMNS], rows: frequencyRows(result.rows, asked.pos), download: csv("frequencies", asked) };
}

/** @param {Api.Corpus} corpus */
export async function listView(corpus) {
  const [top, term, kind] = [whole("top") || FEW, parameter("term"), parameter("length") ?? "1"];
  const { result, name, names, rows, download } = await (kind === "phrases" ? phraseList(top) : frequencyList(top, term, kind));
  const kinds = menu("List", { ...LENGTHS, phrases: "Phrases" }, kind, (length) => change({ length, pos: null, top: null }));
  const content = [
    corpusTitle(corpus, result.scope),
    h(
      "section", null,
      heading(name, csvLink(download)),
      h("div.toolbar", null, !term && [kinds, tagMenu(corpus, Number(kind))], kind !== "phrases" && listControl("stop_list")),
      warnings(result.warnings),
      inColumns(names, rows),
      corpus.unit === "lemma" && note("Counted by lemma."),
      top < MANY && rows.length === top && showMore(here({ top: MANY })),
    ),
  ];
  return { title: term ? `What ${term} matched` : "Words and phrases", content };
}
