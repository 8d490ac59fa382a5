// The text around a line, and its whole source.

import { here, parameter, parameters, whole } from "./address.js";
import { get } from "./api.js";
import { counted, direction, h, number, showMore, title, word } from "./dom.js";

const [USUAL_WIDTH, WIDEST, MARGIN] = [600, 5000, 20];

/**
 * A pattern for a line's words. A line has single spaces, where the source may have a line's end.
 * @param {string} words
 */
const spelled = (words) => words.split(" ").map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+");

/**
 * The text on one side of a match, with the nearest use of a second term marked.
 * @param {string} text
 * @param {string | null} near
 * @param {0 | -1} nearest
 */
function withNear(text, near, nearest) {
  const uses = near ? [...text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${spelled(near)}(?![\\p{L}\\p{N}])`, "gu"))] : [];
  const use = uses.at(nearest) ?? (near ? [...text.matchAll(new RegExp(spelled(near), "g"))].at(nearest) : null); // a script without spaces
  return use ? [text.slice(0, use.index), h("mark.near", null, use[0]), text.slice(use.index + use[0].length)] : text;
}

/** What the address of a line's passage holds. @param {Api.Line} line */
export const placeOf = ({ position, match, near, distance }) => ({ position, match, near: near?.[1] ?? null, distance: distance ?? 0 });
/** A width that shows both terms. @param {number} distance @param {number} least */
export const widthFor = (distance, least) => Math.min(WIDEST, Math.max(least, Math.abs(distance) + MARGIN));

/** @param {Api.Passage} found @param {{ match: string | null, near: string | null, distance: number }} marks @param {number} width */
export function passage({ document, metadata, before, after, word: place, words }, { match, near, distance }, width) {
  const marked = new RegExp(`^${spelled(match ?? "")}`).exec(after)?.[0] || after.split(/\s/, 1)[0];
  const facts = [["document", document], ...Object.entries(metadata), ["place", `word ${number(place)} of ${counted(words, "word")}`]];
  return h(
    "div.passage", null,
    h("blockquote", { dir: direction(before + after), "data-cut-before": place - 1 > width, "data-cut-after": words - place > width }, withNear(before, distance < 0 ? near : null, -1), h("mark.found", null, marked), withNear(after.slice(marked.length), distance > 0 ? near : null, 0)),
    h("dl", null, facts.map(([name, value]) => [h("dt", null, name), h("dd", { dir: "auto" }, value)])),
  );
}

export async function passageView() {
  const marks = { ...parameters("match", "near"), distance: Number(parameter("distance")) || 0 };
  const width = whole("width") || widthFor(marks.distance, USUAL_WIDTH);
  const found = await get("passage", { position: whole("position"), width });
  const text = passage(found, marks, width);
  const cut = text.querySelector("[data-cut-before], [data-cut-after]");
  text.querySelector(".found")?.toggleAttribute("data-anchor");
  const content = [title(word(found.document)), text, cut && width < WIDEST && showMore(here({ width: WIDEST }))];
  return { title: found.document, content };
}
