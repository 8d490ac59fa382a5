// The keywords of each of two parts, side by side, or of one part against a frequency list.

import { change, here, parameter, parameters, quoted, view, whole } from "./address.js";
import { csv, get } from "./api.js";
import { counted, csvLink, h, heading, menu, meter, note, number, pending, row, showMore, sizeOf, table, warnings, word } from "./dom.js";
import { LENGTHS, tagMenu } from "./lists.js";
import { askedParts, partCount, partName, partsPage, SIDES } from "./parts.js";
import { listControl } from "./sent-list.js";

const [FEW, MANY] = [30, 200];
const MEASURES = { spread: "Typical of many documents", llr: "Log-likelihood", logratio: "Log ratio" };

/** @param {Api.Corpus} corpus @param {Page.ShowSizes} showSizes */
function keywordLists(corpus, showSizes) {
  const length = whole("length") || 1;
  const listed = Boolean(parameter("reference_list"));
  const asked = { ...askedParts(), length, ...parameters("pos", "measure", "stop_list", "reference_list"), top: whole("top") || FEW };

  const first = get("keywords", asked);
  /** A failure of both sides is shown once. @param {Error} error */
  const unlessSaid = (error) => first.then(() => Promise.reject(error), () => null);

  /** @param {number} side */
  function list(side) {
    const query = side ? { ...asked, reverse: true } : asked;
    const answer = side ? get("keywords", query) : first;
    const content = answer.then(async (result) => {
      const said = side ? (await first.catch(() => null))?.warnings : null;
      if (!side) showSizes(sizeOf(result.scope), result.against ? sizeOf(result.against) : counted(result.sizes[1], "word"));
      const { unit } = result.provenance.settings; // a list of forms is compared by form
      /** @param {Api.Keyword} keyword */
      const cells = ({ term, query: typed, matched, counts, documents, logratio, score }) => {
        const lines = { term: typed, matched, pos: asked.pos, unit: unit !== corpus.unit && unit };
        return row(
          h("a", { href: view(corpus.thesaurus && !listed ? "/changes" : "/word", { term: quoted(term), pos: asked.pos, ...askedParts() }) }, word(term)),
          [meter(score / result.keywords[0].score), h("span.figure.wide", null, score < 100 ? score.toFixed(1) : number(Math.round(score)))],
          logratio.toFixed(1),
          number(documents),
          partCount(side, counts[0], lines),
          listed ? number(counts[1]) : partCount(1 - side, counts[1], lines),
        );
      };
      return [
        warnings(result.warnings.filter((text) => !said?.includes(text))),
        result.keywords.length ? h("div.scrolling", null, table(["Keyword", "Score", "Log ratio", "Docs", "Here", listed ? "In the list" : "There"], result.keywords.map(cells))) : note("Nothing is commoner here."),
        note(`Score: ${result.measure}.`),
        asked.top < MANY && result.keywords.length === asked.top && showMore(here({ top: MANY })),
      ];
    });
    const name = ["Typical of ", partName(side)];
    return h(`section.keywords.${SIDES[side]}-part`, null, heading(name, csvLink(csv("keywords", query))), pending(h("div"), "Counting both parts", side ? content.catch(unlessSaid) : content));
  }

  return [
    h(
      "div.toolbar", null,
      !listed && [menu("List", LENGTHS, length, (chosen) => change({ length: chosen, pos: null })), tagMenu(corpus, length)],
      menu("Score", MEASURES, asked.measure, (measure) => change({ measure })),
      listControl("stop_list"),
    ),
    h("div.columns", null, list(0), !listed && list(1)),
  ];
}

/** @param {Api.Corpus} corpus */
export const keywordsView = (corpus) => ({ title: "Keywords", content: partsPage(corpus, (showSizes) => keywordLists(corpus, showSizes), { takesList: true }) });
