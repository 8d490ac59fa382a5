// The keywords of each of two parts, side by side.

import { change, here, parameter, quoted, view, whole } from "./address.js";
import { csv, get } from "./api.js";
import { csvLink, h, heading, menu, meter, note, number, pending, row, showMore, table, warnings, word } from "./dom.js";
import { LENGTHS, tagMenu } from "./lists.js";
import { askedParts, partCount, partName, partsPage, SIDES } from "./parts.js";

const [FEW, MANY] = [30, 200];
const MEASURES = { spread: "Typical of many documents", llr: "Log-likelihood", logratio: "Log ratio" };

/** @param {Api.Corpus} corpus @param {Page.ShowSizes} showSizes */
function keywordLists(corpus, showSizes) {
  const length = whole("length") || 1;
  const asked = { ...askedParts(), length, pos: parameter("pos"), measure: parameter("measure"), top: whole("top") || FEW };

  /** @param {number} side */
  function list(side) {
    const query = side ? { ...asked, reverse: true } : asked;
    const content = get("keywords", query).then((result) => {
      if (!side) showSizes(result.scope, result.against);
      /** @param {Api.Keyword} keyword */
      const cells = ({ term, query: typed, matched, counts, documents, logratio, score }) => {
        const lines = { term: typed, matched, pos: asked.pos };
        return row(
          h("a", { href: view(corpus.thesaurus ? "/changes" : "/word", { term: quoted(term), pos: asked.pos, ...askedParts() }) }, word(term)),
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
    const name = ["Typical of ", partName(side)];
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

/** @param {Api.Corpus} corpus */
export const keywordsView = (corpus) => ({ title: "Keywords", content: partsPage(corpus, (showSizes) => keywordLists(corpus, showSizes)) });
