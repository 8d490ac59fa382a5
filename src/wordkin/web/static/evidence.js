// How two words stand side by side: the evidence that tells opposites and siblings from synonyms.

import { conditions, view } from "./address.js";
import { get, latestOnly } from "./api.js";
import { keyHints } from "./deciding.js";
import { controlOf, counted, fill, forPage, h, note, number, rounded, targetOf, word } from "./dom.js";

export const HINT = "Opposites and siblings often stand side by side (hot and cold, red or green). Synonyms do so less.";

/** @param {Page.TermPair} pair @param {number} shown @param {typeof get} ask */
export async function sideBySide(pair, shown, ask = get) {
  const { total, share, patterns } = await ask("side-by-side", { ...pair, where: conditions() });
  if (!total) return h("p", null, h("strong", null, "Never side by side"), ", with at most one word between.");
  /** @param {Api.Arrangement} arrangement */
  const link = ({ words, count, query }) =>
    h("a", { href: view("/lines", { term: query }) }, word(words.filter(Boolean).join(" ")), h("span", null, number(count)));
  return [
    h("p", null, h("strong", null, `Side by side ${counted(total, "time")}`), `: ${rounded(100 * share)} per 100 uses of the rarer word.`),
    h("p.patterns", null, patterns.slice(0, shown).map(link)),
  ];
}

/**
 * A panel that stays in sight under a list of pairs, and the attributes that make a row fill it.
 * @returns {[HTMLElement, (pair: Page.TermPair) => Page.Attributes]}
 */
export function evidenceDock() {
  const panel = h("div.evidence", null, note(HINT, " Move to a row for its evidence."));
  const ask = latestOnly();
  /** @type {Page.TermPair | null} */
  let wanted = null;

  /** @param {Page.TermPair} pair */
  async function showFor(pair) {
    if (pair === wanted) return;
    wanted = pair;
    panel.classList.add("waiting");
    await new Promise((resolve) => setTimeout(resolve, 80)); // rows that are only passed over ask nothing
    if (pair !== wanted) return;
    const content = await sideBySide(pair, 3, ask).catch((error) => note(forPage(error.message)));
    if (pair === wanted) fill(panel, content).classList.remove("waiting");
  }

  // It floats over the list only once the list is in use, and never between the press and the end of a click.
  const dock = h("div.dock", null, panel, keyHints());
  /** @param {Page.TermPair} pair @returns {Page.Attributes} */
  const attributes = (pair) => ({
    "data-row": true,
    onfocusin(event) {
      if (targetOf(event).matches(":focus-visible")) dock.classList.add("floating");
      showFor(pair);
    },
    onclick(event) {
      dock.classList.add("floating");
      showFor(pair);
      if (!targetOf(event).closest("a")) controlOf(targetOf(event).closest("[data-row]"))?.focus({ preventScroll: true });
    },
  });
  return [dock, attributes];
}
