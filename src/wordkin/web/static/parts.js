// Two parts of the corpus: the forms that choose them, and the links to the lines of each.

import { conditions, parameter, repeated, view } from "./address.js";
import { corpusTitle } from "./corpus.js";
import { fill, h, heading, note, number } from "./dom.js";
import { chips, conditionForm, inWords } from "./filters.js";
import { isDivisible } from "./groups.js";
import { listControl } from "./sent-list.js";

export const SIDES = ["first", "second"];

export const askedParts = () => ({ where: conditions(), against: repeated("against") });

/** @param {number} side */
export function partName(side) {
  const { where, against } = askedParts();
  return h(`bdi.${SIDES[side]}`, null, inWords(side ? against : where) || (side ? "the rest" : "the whole corpus"));
}

/**
 * A count in one of the parts, as a link to its lines.
 * @param {number} side
 * @param {number} count
 * @param {Page.Values} lines
 */
export function partCount(side, count, lines) {
  const { where, against } = askedParts();
  const documents = side === 0 ? { where } : against.length ? { where: against } : { where, rest: true };
  return count ? h(`a.${SIDES[side]}`, { href: view("/lines", { ...lines, ...documents }) }, number(count)) : "0";
}

/**
 * `compare` is called once a part is chosen. It gets a function that shows the two parts' sizes.
 * @param {Api.Corpus} corpus
 * @param {(showSizes: Page.ShowSizes) => Page.Content} compare
 * @param {{ takesList?: boolean }} options Whether a frequency list may stand for the second part.
 */
export function partsPage(corpus, compare, { takesList = false } = {}) {
  const list = takesList && listControl("reference_list", { clearing: { against: null, length: null, pos: null } });
  const listed = takesList && Boolean(parameter("reference_list"));
  if (!isDivisible(corpus) && !listed) return [corpusTitle(corpus), note("The corpus is one document, so it has no parts to compare."), list];
  const sizes = SIDES.map(() => h("span.quiet"));
  /** @param {number} side @param {string} label @param {Page.Content} content */
  const part = (side, label, content) => h("section.part", { "aria-label": label }, heading(h(`span.${SIDES[side]}`, null, label), sizes[side]), content);
  /** @param {string} key @param {string} empty */
  const chooser = (key, empty) => [repeated(key).length ? chips(key, repeated(key)) : note(empty), conditionForm(corpus, key, repeated(key), "Add")];
  return [
    corpusTitle(corpus),
    h(
      "div.columns.parts", null,
      part(0, "First part", chooser("where", listed ? "The whole corpus, unless you choose a part." : "Choose its text by a field, such as a period, an author or a speaker.")),
      part(1, "Second part", listed ? list : [chooser("against", "All the other text, unless you choose some."), list && h("div.toolbar", null, h("span.quiet", null, "Or compare with another corpus:"), list)]),
    ),
    (listed || conditions().length > 0) && compare((...texts) => texts.map((text, side) => fill(sizes[side], text))),
  ];
}
