// Two parts of the corpus: the forms that choose them, and the links to the lines of each.

import { conditions, repeated, view } from "./address.js";
import { corpusTitle } from "./corpus.js";
import { fill, h, heading, note, number, sizeOf } from "./dom.js";
import { chips, conditionForm, inWords } from "./filters.js";

export const SIDES = ["first", "second"];

export const askedParts = () => ({ where: conditions(), against: repeated("against") });

/** @param {number} side */
export function partName(side) {
  const { where, against } = askedParts();
  return h(`bdi.${SIDES[side]}`, null, inWords(side ? against : where) || "the rest");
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
 */
export function partsPage(corpus, compare) {
  if (corpus.documents < 2) return [corpusTitle(corpus), note("The corpus is one document, so it has no parts to compare.")];
  const sizes = SIDES.map(() => h("span.quiet"));
  /** @param {number} side @param {string} key @param {string} label @param {string} empty */
  const chooser = (side, key, label, empty) =>
    h(
      "section.part", { "aria-label": label },
      heading(h(`span.${SIDES[side]}`, null, label), sizes[side]),
      repeated(key).length ? chips(key, repeated(key)) : note(empty),
      conditionForm(corpus, key, repeated(key), "Add"),
    );
  return [
    corpusTitle(corpus),
    h(
      "div.columns.parts", null,
      chooser(0, "where", "First part", "Choose its documents by a field, such as a period or an author."),
      chooser(1, "against", "Second part", "All the other documents, unless you choose some."),
    ),
    conditions().length > 0 && compare((...scopes) => scopes.map((scope, side) => fill(sizes[side], sizeOf(scope)))),
  ];
}
