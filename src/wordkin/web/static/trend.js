// Terms' frequency over time, or by any other field: in an entry, and as a view of its own.

import { conditions, go, here, parameters, repeated, view, whole } from "./address.js";
import { csv, get } from "./api.js";
import { counted, csvLink, h, heading, lead, note, pending, showMore, sizeOf, tag, title, warnings, word } from "./dom.js";
import { grouping, rateChart, rateTable } from "./groups.js";
import { termBox, termTabs } from "./search.js";

const [IN_AN_ENTRY, FEW, MANY] = [6, 50, 1000];

const leadingNote = ({ rows }, { top }) => rows.length === top && note(`The ${top} with the most lines.`);

export function trendSection({ term, pos, sense }, corpus) {
  const { asked, fieldMenu, binMenu } = grouping(corpus, IN_AN_ENTRY);
  const query = { term, pos, sense, where: conditions(), ...asked };
  const content = get("frequencies", query).then((result) => [
    asked.bin ? rateChart(result.rows, asked.bin, { pos, sense }) : [rateTable(result, { pos, sense }), leadingNote(result, asked)],
    result.warnings.map((text) => note(text)),
  ]);
  return h(
    "section.trend", null,
    heading("Frequency", fieldMenu, binMenu, csvLink(csv("frequencies", query))),
    pending(h("div.trend-place"), "Counting", content),
  );
}

function addForm(terms) {
  const onsubmit = (event) => {
    event.preventDefault();
    go(here({ term: [...new Set([...terms, event.target.elements.added.value.trim()])], sense: null }));
  };
  return h("form.compare-with", { onsubmit }, termBox({ name: "added", "aria-label": "Add a term", placeholder: "Add a term…" }));
}

export async function frequencyView(corpus) {
  const [terms, more] = [repeated("term"), parameters("pos", "sense")];
  if (!terms.length) return { title: "Frequency", content: title("Frequency", addForm(terms)) };
  const { asked, fieldMenu, binMenu } = grouping(corpus, whole("top") || FEW);
  const query = { term: terms, ...more, where: conditions(), ...asked };
  const result = await get("frequencies", query);

  function section(term) {
    const rows = result.rows.filter((group) => group.query === term);
    const leave = terms.length > 1 && h("a.quiet", { href: here({ term: terms.filter((other) => other !== term) }) }, "Remove");
    return h(
      "section.rates", null,
      heading(h("a", { href: view("/word", { term, ...more }) }, word(term)), leave),
      asked.bin && rateChart(rows, asked.bin, more, result.rows),
      rateTable({ by: result.by, rows }, more, { full: true }),
      leadingNote({ rows }, asked),
    );
  }

  const name = [word(terms.join(", ")), tag(more.pos), more.sense && tag(`sense ${more.sense}`)];
  const content = [
    h("div.headword", null, title(name, lead(`${counted(result.total, "occurrence")} · searched: ${sizeOf(result.scope)}`), termTabs({ term: terms[0], ...more })), addForm(terms)),
    warnings(result.warnings),
    h("div.toolbar", null, fieldMenu, binMenu, csvLink(csv("frequencies", query))),
    h("div.multiples", null, terms.map(section)),
    asked.top < MANY && result.rows.length === asked.top * terms.length && showMore(here({ top: MANY })),
  ];
  return { title: `Frequency of ${terms.join(", ")}`, content };
}
