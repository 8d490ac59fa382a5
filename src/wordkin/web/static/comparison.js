// Two words: how they stand together, and which contexts they share.

import { conditions, csv, get, go, here, parameters, quoted, view } from "./api.js";
import { chart } from "./chart.js";
import { decisionButtons, settled } from "./deciding.js";
import { counted, csvLink, direction, h, heading, note, number, pending, relationName, select, table, tag, warnings, word } from "./dom.js";
import { HINT, sideBySide } from "./evidence.js";

const BASELINES = { chance: "Against chance", document: "Against shuffled documents" };
const [FEW, MANY] = [12, 60];

// A window context is shown as a frame: the dash stands for the word, and each dot for any other.
function contextLabel({ relation, word: text }) {
  if (!/^[+-]\d+$/.test(relation)) return [relationName(relation), " ", word(text)];
  const offset = Number(relation);
  const gap = h("span.slot", null, " · ".repeat(Math.abs(offset) - 1) || " ");
  const parts = [h("span.slot", null, "—"), gap, word(text)];
  const title = `${counted(Math.abs(offset), "word")} ${offset < 0 ? "before" : "after"}`;
  return h("span.frame", { dir: direction(text), title }, offset < 0 ? parts.reverse() : parts);
}

function contextTable(result, title, uses, side) {
  const terms = [[result.first, result.first_pos], [result.second, result.second_pos]];
  const lines = (use, which) => {
    const [term, pos] = terms[which];
    // The counts are the thesaurus's, so their lines come from its documents, whatever the filters.
    const where = result.provenance.settings.where;
    return view("/lines", { term, pos, near: quoted(use.word), near_pos: use.pos, relation: use.relation, where });
  };
  const count = (use, which) =>
    h("td", null, use.counts[which] ? h(which ? "a.second" : "a.first", { href: lines(use, which) }, number(use.counts[which])) : "0");
  const row = (use) => h("tr", null, h("td", null, h("a", { href: lines(use, side) }, contextLabel(use))), count(use, 0), count(use, 1));
  const names = [h("bdi.first", null, result.first), h("bdi.second", null, result.second)];
  return h("div", null, h("h3", null, title), uses.length ? table(["Context", ...names], uses.map(row)) : note("None."));
}

function contextsSection(result, asked) {
  const framed = result.provenance.settings.contexts === "window";
  return h(
    "section.contexts", null,
    heading("Contexts", csvLink(csv("compare", asked))),
    note(
      framed && "The dash stands for the word, and a dot for any other. ",
      "Each count opens its lines.",
      conditions().length > 0 && " Filters do not change contexts.",
    ),
    h(
      "div.thirds", null,
      contextTable(result, "Shared", result.shared, 0),
      contextTable(result, ["Typical of ", h("span.first", null, word(result.first))], result.first_only, 0),
      contextTable(result, ["Typical of ", h("span.second", null, word(result.second))], result.second_only, 1),
    ),
    asked.top < MANY && result.first_only.length === asked.top && h("p.more", null, h("a", { href: here({ top: MANY }) }, "Show more")),
  );
}

function affinitySection(first, second) {
  const asked = { first, second, where: conditions(), baseline: parameters().get("baseline") };
  const content = get("affinity", asked).then((result) => [chart(result), h("p.verdict", null, result.notes.join(" "))]);
  const onchange = (event) => go(here({ baseline: event.target.value }));
  return h(
    "section.affinity", null,
    heading("Attraction by distance", select({ "aria-label": "Baseline", onchange }, BASELINES, asked.baseline), csvLink(csv("affinity", asked))),
    pending(h("div.chart-place"), "Measuring distances", content),
  );
}

export async function comparisonView() {
  const asked = Object.fromEntries(["first", "second", "pos", "second_pos"].map((key) => [key, parameters().get(key)]));
  asked.top = Number(parameters().get("top")) || FEW;
  await settled();
  const result = await get("compare", asked);
  const { first, second, first_pos, second_pos, frequencies, review } = result;
  const name = (term, pos, side) => h(`a.${side}`, { href: view("/word", { term, pos }) }, word(term), tag(pos));
  const swapped = here({ first: second, second: first, pos: second_pos, second_pos: first_pos });
  const reviewable = review.term && review.neighbor && review.term !== review.neighbor;
  const content = [
    h(
      "header.title", null,
      h("h1", null, name(first, first_pos, "first"), h("span.and", null, " and "), name(second, second_pos, "second")),
      h(
        "p.lead", null,
        `Similarity ${result.score.toFixed(3)} · ${counted(result.shared_total, "shared context")} · `,
        `${number(frequencies[0])} and ${counted(frequencies[1], "occurrence")} · `,
        h("a", { href: swapped }, "swap"),
      ),
      warnings([...result.warnings, review.error]),
    ),
    h(
      "div.columns.uneven", null,
      h(
        "section.judging", null,
        heading("Synonym?"),
        pending(h("div.evidence"), "Looking for the two together", sideBySide(first, second, 6)),
        note(HINT),
        reviewable && decisionButtons(review, { labelled: true }),
      ),
      affinitySection(first, second),
    ),
    contextsSection(result, asked),
  ];
  return { title: `${first} and ${second}`, content };
}
