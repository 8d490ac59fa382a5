// Terms' frequency over time, or by any other field: in an entry, and as a view of its own.

import { change, conditions, go, here, parameter, parameters, repeated, view, whole } from "./address.js";
import { csv, get, getGroups } from "./api.js";
import { dispersionSection } from "./dispersion.js";
import { checkbox, counted, csvLink, h, heading, lead, note, notes, pending, senseTag, showMore, sizeOf, tag, title, warnings, word } from "./dom.js";
import { grouping, rateChart, rateTable, splitting } from "./groups.js";
import { readingTabs, termForm, termTabs } from "./search.js";

const [IN_AN_ENTRY, FEW, MANY] = [6, 50, 1000];

/** @param {{ rows: Api.Group[] }} result @param {{ top: number | null }} asked */
const leadingNote = ({ rows }, { top }) => rows.length === top && note(`The ${top} with the most lines.`);

/** @param {Api.Entry} entry @param {Api.Corpus} corpus */
export function trendSection({ term, pos, sense, collocates }, corpus) {
  const { asked, bin, fieldMenu, binMenu } = grouping(corpus, IN_AN_ENTRY);
  const query = { term, pos, sense, where: conditions(), ...asked };
  const content = getGroups(query).then((result) => [
    bin ? rateChart(result.rows, bin, { pos, sense }) : [rateTable(result, { pos, sense }), leadingNote(result, asked)],
    notes(result.warnings.filter((text) => !collocates.warnings.includes(text))),
  ]);
  return h(
    "section.trend", null,
    heading("Frequency", fieldMenu, binMenu, csvLink(csv("frequencies", query))),
    pending(h("div.trend-place"), "Counting", content),
  );
}

/** @param {string[]} terms */
function addForm(terms) {
  return termForm("Add a term", "Add a term…", (added) => go(here({ term: [...new Set([...terms, added])], sense: null })), "form.compare-with");
}

/** @param {Api.Corpus} corpus */
export async function frequencyView(corpus) {
  const [terms, more] = [repeated("term"), parameters("pos", "sense")];
  if (!terms.length) return { title: "Frequency", content: title("Frequency", addForm(terms)) };
  const { asked, bin, fieldMenu, binMenu } = grouping(corpus, whole("top") || FEW);
  const [{ split, splitMenu, partsOf }, dispersed] = [splitting(corpus, asked.by), Boolean(parameter("dispersion"))];
  const query = { term: terms, ...more, where: conditions(), ...asked, by: split ? [asked.by, split] : asked.by };
  const result = await getGroups(query);
  const { readings } = terms.length === 1 && corpus.tagged ? await get("readings", { term: terms[0], where: conditions() }) : { readings: [] };

  /** @param {string} term */
  function section(term) {
    const rows = result.rows.filter((group) => group.query === term);
    const leave = () => terms.length > 1 && h("a.quiet", { href: here({ term: terms.filter((other) => other !== term) }) }, "Remove");
    return partsOf(rows).map(([value, own]) =>
      h(
        "section.rates", null,
        heading([h("a", { href: view("/word", { term, ...more }) }, word(term)), value && h("bdi", null, ` · ${value}`)], leave()),
        bin > 0 && rateChart(own, bin, more, result.rows),
        rateTable({ by: asked.by, rows: own }, more, { full: true }),
        leadingNote({ rows }, asked),
      ),
    );
  }

  const name = [word(terms.join(", ")), tag(more.pos), senseTag(more.sense)];
  const content = [
    h("div.headword", null, title(name, lead(`${counted(result.total, "occurrence")} · searched: ${sizeOf(result.scope)}`), h("div.tab-rows", null, termTabs({ term: terms[0], ...more }), readingTabs({ term: terms[0], pos: more.pos, readings }))), addForm(terms)),
    warnings(result.warnings),
    h("div.toolbar", null, fieldMenu, binMenu, splitMenu, checkbox("Where it occurs", dispersed, (dispersion) => change({ dispersion })), csvLink(csv("frequencies", query))),
    dispersed && terms.map((term) => dispersionSection(term, more, conditions(), result.warnings)),
    h("div.multiples", null, terms.map(section)),
    asked.top != null && asked.top < MANY && result.rows.length === asked.top * terms.length && showMore(here({ top: MANY })),
  ];
  return { title: `Frequency of ${terms.join(", ")}`, content };
}
