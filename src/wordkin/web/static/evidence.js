// How two words stand side by side: the evidence that tells opposites and siblings from synonyms.

import { conditions, get, view } from "./api.js";
import { counted, h, number, rounded, word } from "./dom.js";

export const HINT = "Opposites and siblings often stand side by side (hot and cold, red or green). Synonyms do so less.";

export async function sideBySide(first, second, shown) {
  const { total, share, patterns } = await get("side-by-side", { first, second, where: conditions() });
  if (!total) return h("p", null, h("strong", null, "Never side by side"), ", with at most one word between.");
  const link = ({ words, count, query }) =>
    h("a", { href: view("/lines", { term: query }) }, word(words.filter(Boolean).join(" ")), h("span", null, number(count)));
  return [
    h("p", null, h("strong", null, `Side by side ${counted(total, "time")}`), `: ${rounded(100 * share)} per 100 uses of the rarer word.`),
    h("p.patterns", null, patterns.slice(0, shown).map(link)),
  ];
}
