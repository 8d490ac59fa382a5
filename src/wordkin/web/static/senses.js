// A term's senses, each with its share, its own neighbors and collocates, and its best examples.

import { conditions, here, quoted, view } from "./address.js";
import { csv, get } from "./api.js";
import { counted, csvLink, h, heading, meter, note, number, pending, percent, word } from "./dom.js";
import { quotations } from "./lines.js";

const [SHOWN_WORDS, WINDOW] = [6, 5];
const [EXAMPLES, EXAMPLES_OF_ONE] = [2, 5];

/** @param {Api.Term} entry @param {Api.Sense} found @param {boolean} linked */
function senseItem({ term, pos }, { sense, count, share, neighbors, collocates, examples }, linked) {
  /** @param {Page.Values} [more] */
  const lines = (more) => view("/lines", { term, pos, sense, ...more });
  /** @param {Api.Term} other */
  const neighbor = (other) => h("a", { href: view("/compare", { first: term, pos, second: quoted(other.term), second_pos: other.pos }) }, word(other.term));
  /** @param {Api.Term} other */
  const collocate = (other) => h("a", { href: lines({ near: quoted(other.term), near_pos: other.pos, window: WINDOW }) }, word(other.term));
  /** @param {string} label @param {Api.Term[]} words @param {(term: Api.Term) => Element} link */
  const listed = (label, words, link) => words.length > 0 && h(`p.listed.${label}`, null, h("span", null, label), words.map(link));
  return h(
    "li", null,
    h("span.numeral", null, String(sense)),
    listed("like", neighbors, neighbor),
    listed("with", collocates, collocate),
    quotations(examples),
    h(
      "p.share", null,
      meter(share), `${percent(share)} · `,
      count ? h("a", { href: lines() }, counted(count, "line")) : "no line in the chosen documents",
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
  return [quotations(lines), note(error.message)];
}

/**
 * `chosen` is the one sense that the entry is narrowed to, if any.
 * @param {Api.Entry} page
 * @param {number | null} chosen
 */
export function sensesSection(page, chosen) {
  const asked = { term: page.term, pos: page.pos, where: conditions(), top: SHOWN_WORDS, examples: chosen ? EXAMPLES_OF_ONE : EXAMPLES };
  /** @param {Api.Senses} result */
  const show = ({ senses, warnings }) => [
    h("ol", null, senses.filter(({ sense }) => !chosen || sense === chosen).map((sense) => senseItem(page, sense, !chosen && senses.length > 1))),
    warnings.filter((text) => !page.collocates.warnings.includes(text)).map((text) => note(text)),
  ];
  const content = get("senses", asked).then(show, (error) => examplesAlone(asked, error));
  return h(
    "section.senses", null,
    heading(chosen ? `Sense ${number(chosen)}` : "Senses", chosen != null && h("a.quiet", { href: here({ sense: null }) }, "All senses"), csvLink(csv("senses", asked))),
    pending(h("div"), "Grouping its uses", content),
  );
}
