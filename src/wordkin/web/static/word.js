// A word's page: its frequency, neighbors and collocates.

import { conditions, csv, get, go, here, parameters, quoted, view } from "./api.js";
import { settled } from "./deciding.js";
import { counted, csvLink, h, heading, note, number, relationName, select, table, tag, word } from "./dom.js";
import { neighborsSection } from "./neighbors.js";

const MEASURES = { logdice: "logDice", llr: "Log-likelihood", mi: "Mutual information", tscore: "t-score", logratio: "Log ratio", count: "Count" };
const [FEW, MANY] = [20, 100];
const FEW_RELATIONS = 8;

function collocatesSection({ term, pos, collocates: result }, top, where) {
  const { measure, by_relation, left: window, top: each } = result.provenance.settings;
  const link = (collocate) => {
    const near = { near: quoted(collocate.term), near_pos: collocate.pos, relation: collocate.relation, window };
    return h("a", { href: view("/lines", { term, pos, ...near }) }, word(collocate.term));
  };
  const hasHomonym = (one) => result.collocates.some((c) => c !== one && c.term === one.term && c.relation === one.relation);
  const score = (value) => (value < 100 && measure !== "count" ? value.toFixed(1) : number(Math.round(value)));
  const meter = ({ score }) => h("span.meter", { "--share": Math.max(0, score / result.collocates[0].score) });
  const row = (collocate) =>
    h(
      "tr", null,
      h("td", null, link(collocate), hasHomonym(collocate) && tag(collocate.pos)),
      h("td", null, !by_relation && meter(collocate), h("span.figure", null, score(collocate.score))),
      h("td", null, number(collocate.count)),
    );
  const relation = (name) =>
    table([relationName(name), "Score", "Lines"], result.collocates.filter((c) => c.relation === name).map(row));
  const relations = [...new Set(result.collocates.map((collocate) => collocate.relation))];
  const onchange = (event) => go(here({ measure: event.target.value }));
  return h(
    "section.collocates", null,
    heading(
      by_relation ? "Found with, by relation" : "Found nearby",
      select({ "aria-label": "Collocation measure", onchange }, MEASURES, measure),
      csvLink(csv("collocates", { term, pos, where, measure, by_relation, top: each })),
    ),
    !relations.length
      ? note("No word occurs twice near it. Its lines show all that there is.")
      : by_relation
        ? h("div.relations", null, relations.slice(0, top > FEW ? undefined : FEW_RELATIONS).map(relation))
        : table(["Collocate", "Score", "Lines"], result.collocates.map(row)),
    relations.length > 0 && note(`Counts ${result.counting}. Score: ${result.measure}.`),
  );
}

export async function wordView(corpus) {
  const asked = parameters();
  const [top, where] = [Number(asked.get("top")) || FEW, conditions()];
  await settled();
  const page = await get("word", { term: asked.get("term"), pos: asked.get("pos"), measure: asked.get("measure"), top, where });
  const { term, pos, frequency, readings } = page;
  const reading = (other) =>
    h("a", { href: here({ pos: other.pos }), "aria-current": other.pos === pos?.toUpperCase() && "true" }, tag(other.pos), number(other.frequency));
  const full = page.similar?.neighbors.length === top || page.collocates.total > page.collocates.collocates.length;
  const content = [
    h(
      "header.title", null,
      h("h1", null, word(term), tag(pos)),
      h(
        "p.lead", null,
        h("a", { href: view("/lines", { term, pos }) }, counted(frequency, "occurrence")),
        where.length ? " in the chosen documents" : ` · ${number(Number(((1e6 * frequency) / corpus.words).toPrecision(3)))} per million words`,
        corpus.unit === "lemma" && " · counted by lemma",
      ),
      readings.length > 1 && h("nav.readings", { "aria-label": "Parts of speech" }, readings.map(reading)),
    ),
    h("div.columns", null, neighborsSection(page, top, where), collocatesSection(page, top, where)),
    top < MANY && full && h("p.more", null, h("a", { href: here({ top: MANY }) }, "Show more")),
  ];
  return { title: term, content };
}
