// Two parts of the corpus, compared by their keywords or by how they use their words.

import { change, conditions, here, parameter, quoted, repeated, view, whole } from "./address.js";
import { csv, get } from "./api.js";
import { corpusTitle } from "./corpus.js";
import { csvLink, fill, h, heading, lead, menu, meter, note, number, pending, row, showMore, sizeOf, table, tabs, warnings, word } from "./dom.js";
import { chips, conditionForm, inWords } from "./filters.js";
import { LENGTHS, tagMenu } from "./lists.js";

const [FEW, MANY] = [30, 200];
const MEASURES = { spread: "Typical of many documents", llr: "Log-likelihood", logratio: "Log ratio" };
const SIDES = ["first", "second"];

export const askedParts = () => ({ where: conditions(), against: repeated("against") });

export function partNames() {
  const { where, against } = askedParts();
  return [inWords(where), against.length ? inWords(against) : "the rest"];
}

// A count in one of the parts, as a link to its lines.
export function partCount(side, count, lines) {
  const { where, against } = askedParts();
  const documents = side === 0 ? { where } : against.length ? { where: against } : { where, rest: true };
  return count ? h(`a.${SIDES[side]}`, { href: view("/lines", { ...lines, ...documents }) }, number(count)) : "0";
}

function chooser(corpus, side, key, listed, empty) {
  const size = h("span.quiet");
  const section = h(
    `section.part.${SIDES[side]}-part`, { "aria-label": side ? "Second part" : "First part" },
    heading(h(`span.${SIDES[side]}`, null, side ? "Against" : "Documents whose"), size),
    listed.length ? chips(key, listed) : note(empty),
    conditionForm(corpus, key, listed, "Add"),
  );
  return [section, size];
}

function keywordsSection(corpus, showSizes) {
  const length = whole("length") || 1;
  const asked = { ...askedParts(), length, pos: parameter("pos"), measure: parameter("measure"), top: whole("top") || FEW };

  function list(side) {
    const query = side ? { ...asked, reverse: true } : asked;
    const content = get("keywords", query).then((result) => {
      if (!side) showSizes(result);
      const cells = ({ term, query: typed, matched, counts, documents, logratio, score }) => {
        const lines = { term: typed, matched, pos: asked.pos };
        return row(
          h("a", { href: view("/word", { term: quoted(term), pos: asked.pos }) }, word(term)),
          [meter(score / result.keywords[0].score), h("span.figure", null, score < 100 ? score.toFixed(1) : number(Math.round(score)))],
          logratio.toFixed(1),
          number(documents),
          partCount(side, counts[0], lines),
          partCount(1 - side, counts[1], lines),
        );
      };
      return [
        warnings(result.warnings),
        result.keywords.length ? h("div.scrolling", null, table(["Keyword", "Score", "Log ratio", "Docs", "Here", "There"], result.keywords.map(cells))) : note("Nothing is commoner here."),
        note(`Score: ${result.measure}.`),
        asked.top < MANY && result.keywords.length === asked.top && showMore(here({ top: MANY })),
      ];
    });
    const name = ["Typical of ", h(`bdi.${SIDES[side]}`, null, partNames()[side])];
    return h(`section.keywords.${SIDES[side]}-part`, null, heading(name, csvLink(csv("keywords", query))), pending(h("div"), "Counting both parts", content));
  }

  return [
    h(
      "div.toolbar", null,
      menu("List", LENGTHS, length, (chosen) => change({ length: chosen, pos: null })),
      tagMenu(corpus, length),
      menu("Score", MEASURES, asked.measure, (measure) => change({ measure })),
    ),
    h("div.columns", null, list(0), list(1)),
  ];
}

export async function partsView(corpus) {
  if (corpus.documents < 2) return { title: "Two parts", content: [corpusTitle(corpus), note("The corpus is one document, so it has no parts to compare.")] };
  const { where, against } = askedParts();
  const [first, firstSize] = chooser(corpus, 0, "where", where, "Choose them by a field, such as a period or an author.");
  const [second, secondSize] = chooser(corpus, 1, "against", against, "All the other documents, unless you choose some.");
  const showSizes = (result) => [fill(firstSize, sizeOf(result.scope)), fill(secondSize, sizeOf(result.against))];
  const content = [
    corpusTitle(corpus),
    h("div.columns.parts", null, first, second),
    where.length > 0 && keywordsSection(corpus, showSizes),
  ];
  return { title: "Two parts", content };
}
