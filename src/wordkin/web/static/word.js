// A word's entry. Its neighbors and collocates come first, and the slower parts arrive on their own.

import { conditions, go, here, parameters, view, whole } from "./address.js";
import { get } from "./api.js";
import { collocatesSection } from "./collocates.js";
import { counted, h, lead, rate, senseTag, showMore, tag, title, warnings, word } from "./dom.js";
import { isDivisible } from "./groups.js";
import { matchedSection } from "./lists.js";
import { neighborsSection } from "./neighbors.js";
import { readingTabs, termForm, termTabs } from "./search.js";
import { sensesSection } from "./senses.js";
import { trendSection } from "./trend.js";

const [FEW, MANY] = [20, 100];

/** @param {Api.Term} entry */
function compareForm({ term, pos }) {
  return termForm("Compare with", "Compare with…", (second) => go(view("/compare", { first: term, pos, second })), "form.compare-with");
}

/** @param {Api.Corpus} corpus */
export async function wordView(corpus) {
  const top = whole("top") || FEW;
  const page = await get("word", { ...parameters("term", "pos", "sense", "measure", "examples"), top, where: conditions() });
  const { term, pos, sense, frequency, collocates, similar } = page;
  const full = similar?.neighbors.length === top || collocates.total > collocates.collocates.length;
  const several = !page.review.term; // alternatives, a wildcard or a pattern
  const content = [
    h(
      "div.headword", null,
      title(
        [word(term), tag(pos), senseTag(sense)],
        lead(
          h("a", { href: view("/lines", { term, pos, sense }) }, counted(frequency, "occurrence")),
          ` · ${rate((1e6 * frequency) / collocates.scope.words)} per million words`,
          conditions().length > 0 && ` in the chosen text, from ${counted(collocates.scope.documents, "document")}`,
          corpus.unit === "lemma" && " · counted by lemma",
        ),
        h("div.tab-rows", null, termTabs(page), readingTabs(page)),
      ),
      compareForm(page),
    ),
    warnings([...page.warnings, ...collocates.warnings]),
    h(
      "div.entry", null,
      h("div.usage", null, several ? matchedSection(page) : sensesSection(page, sense), isDivisible(corpus) && trendSection(page, corpus), collocatesSection(page)),
      neighborsSection(page, top, corpus),
    ),
    top < MANY && full && showMore(here({ top: MANY })),
  ];
  return { title: term, content };
}
