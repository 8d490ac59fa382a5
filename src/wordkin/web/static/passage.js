// The text around a line, and its whole source.

import { here, parameter, whole } from "./address.js";
import { get } from "./api.js";
import { counted, direction, h, number, showMore, title, word } from "./dom.js";

const [USUAL_WIDTH, WIDEST] = [600, 5000];

/**
 * A line spells its match with single spaces, where the source may have a line's end.
 * @param {string} text
 * @param {string | null} match
 */
function matchIn(text, match) {
  const words = (match ?? "").split(" ").map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${words.join("\\s+")}`).exec(text)?.[0] || text.split(/\s/, 1)[0];
}

/** @param {Api.Passage} found @param {string | null} match */
export function passage({ document, metadata, before, after, word: place, words }, match) {
  const marked = matchIn(after, match);
  const facts = [["document", document], ...Object.entries(metadata), ["place", `word ${number(place)} of ${counted(words, "word")}`]];
  return h(
    "div.passage", null,
    h("blockquote", { dir: direction(before + after) }, before, h("mark", null, marked), after.slice(marked.length)),
    h("dl", null, facts.map(([name, value]) => [h("dt", null, name), h("dd", { dir: "auto" }, value)])),
  );
}

export async function passageView() {
  const width = whole("width") || USUAL_WIDTH;
  const found = await get("passage", { position: whole("position"), width });
  const cut = found.word - 1 > width || found.words - found.word > width;
  const content = [title(word(found.document)), passage(found, parameter("match")), cut && width < WIDEST && showMore(here({ width: WIDEST }))];
  return { title: found.document, content };
}
