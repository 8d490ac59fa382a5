// A term's senses, each with its share, its own neighbors and collocates, and its best examples.

import { conditions, here, quoted, view } from "./address.js";
import { csv, get } from "./api.js";
import { counted, csvLink, h, heading, meter, note, notes, pending, percent, word } from "./dom.js";
import { quotations } from "./lines.js";

const [SHOWN_WORDS, WINDOW] = [6, 5];
const [EXAMPLES, EXAMPLES_OF_ONE] = [2, 5];

/**
 * A sense's neighbors and collocates, as links.
 * @param {Api.Term} entry
 * @param {Api.Sense} found
 * @param {string} sense Its name or number.
 */
export function senseWords({ term, pos }, { neighbors, collocates }, sense) {
  /** @param {Api.Term} other */
  const neighbor = (other) => h("a", { href: view("/compare", { first: term, pos, second: quoted(other.term), second_pos: other.pos }) }, word(other.term));
  /** @param {Api.Term} other */
  const collocate = (other) => h("a", { href: view("/lines", { term, pos, sense, near: quoted(other.term), near_pos: other.pos, window: WINDOW }) }, word(other.term));
  /** @param {string} label @param {Api.Term[]} words @param {(term: Api.Term) => Element} link */
  const listed = (label, words, link) => words.length > 0 && h(`p.listed.${label}`, null, h("span", null, label), words.map(link));
  return [listed("like", neighbors, neighbor), listed("with", collocates, collocate)];
}

/** @param {Api.Term} entry @param {Api.Sense} found @param {boolean} linked */
function senseItem({ term, pos }, found, linked) {
  const { name, definition, count, share, examples } = found;
  const sense = name ?? String(found.sense);
  return h(
    "li", null,
    h("span.numeral", null, String(found.sense)),
    name && h("p.named", null, h("strong", null, word(name)), definition && h("bdi", null, definition)),
    senseWords({ term, pos }, found, sense),
    quotations(examples),
    h(
      "p.share", null,
      meter(share), `${percent(share)} · `,
      count ? h("a", { href: view("/lines", { term, pos, sense }) }, counted(count, "line")) : "no line in the chosen text",
      linked && count > 0 && [" · ", h("a", { href: here({ sense, top: null }) }, "entry of this sense")],
    ),
  );
}

/**
 * A thesaurus that cannot tell senses apart still leaves the entry its examples.
 * @param {Page.Values} asked
 * @param {Error} error
 */
async function examplesAlone({ term, pos, where }, error) {
  const { lines } = await get("concordance", { term, pos, where, sort: "good", context: "sentence", top: EXAMPLES_OF_ONE });
  return [quotations(lines), notes([error.message])];
}

/**
 * `chosen` is the one sense that the entry is narrowed to, if any.
 * @param {Api.Entry} page
 * @param {string | number | null} chosen
 */
export function sensesSection(page, chosen) {
  const asked = { term: page.term, pos: page.pos, where: conditions(), top: SHOWN_WORDS, examples: chosen ? EXAMPLES_OF_ONE : EXAMPLES };
  /** @param {Api.Senses} result */
  const show = ({ kept, senses, warnings }) => [
    h("ol", null, senses.filter(({ sense, name }) => !chosen || sense === chosen || name?.toLowerCase() === String(chosen).toLowerCase()).map((sense) => senseItem(page, sense, !chosen && senses.length > 1))),
    !kept && note("A draft, from the contexts of its lines. “Edit” corrects and keeps it."),
    notes(warnings.filter((text) => ![page.collocates, page.similar].some((shown) => shown?.warnings.includes(text)))),
  ];
  const content = get("senses", asked).then(show, (error) => examplesAlone(asked, error));
  return h(
    "section.senses", null,
    heading(chosen ? ["Sense ", h("bdi", null, String(chosen))] : "Senses", h("a.quiet", { href: view("/entry", { term: page.term, pos: page.pos }) }, "Edit"), chosen != null && h("a.quiet", { href: here({ sense: null }) }, "All senses"), csvLink(csv("senses", asked))),
    pending(h("div"), "Grouping its uses", content),
  );
}
