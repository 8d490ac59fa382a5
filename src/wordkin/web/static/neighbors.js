// The words used like a word, with the review of each.

import { csv, quoted, view } from "./api.js";
import { decisionButtons } from "./deciding.js";
import { csvLink, fill, h, heading, note, number, table, tag, warnings, word } from "./dom.js";
import { sideBySide } from "./evidence.js";
import { readable } from "./filters.js";

const KEYS = [["j", ""], ["k", "move"], ["a", "accept"], ["r", "reject"], ["u", "undo"], ["↵", "compare"]];

function evidencePanel(first) {
  const panel = h("div.evidence", null, note("Opposites and siblings are used alike too, but they often stand side by side. Move to a neighbor to see whether these do."));
  let wanted;
  async function showFor(second) {
    if (second === wanted) return;
    wanted = second;
    panel.classList.add("waiting");
    await new Promise((resolve) => setTimeout(resolve, 80)); // rows that are only passed over ask nothing
    if (second !== wanted) return;
    const content = await sideBySide(first, second, 3).catch((error) => note(error.message));
    if (second === wanted) fill(panel, content).classList.remove("waiting");
  }
  return [panel, showFor];
}

export function neighborsSection({ term, pos, similar, review }, top, where) {
  if (!similar) {
    return h("section", null, heading("Used alike"), note("This index has no thesaurus. Build one with ", h("code", null, "wordkin thesaurus INDEX"), ", then reload."));
  }
  const [panel, showEvidence] = evidencePanel(term);
  const best = similar.neighbors[0]?.score || 1;
  const row = (neighbor, place) => {
    const second = quoted(neighbor.term);
    const href = view("/compare", { first: term, second, pos, second_pos: neighbor.pos });
    const pair = { term: review.term, neighbor: neighbor.term, decision: review.decisions[place] };
    const onclick = (event) => event.target.closest("a") || event.currentTarget.querySelector("a").focus();
    return h(
      "tr", { "data-row": true, onfocusin: () => showEvidence(second), onclick },
      h("td", null, h("a", { href }, word(neighbor.term)), neighbor.pos !== pos && tag(neighbor.pos)),
      h("td", null, h("span.meter", { "--share": neighbor.score / best }), neighbor.score.toFixed(3)),
      h("td", null, number(neighbor.frequency)),
      h("td", null, review.term && review.term !== neighbor.term ? decisionButtons(pair) : null),
    );
  };
  const scope = similar.provenance.settings.where.map(readable).join(", ");
  const keys = h("p.keys", null, KEYS.map(([key, action]) => h("span", null, h("kbd", null, key), action)));
  return h(
    "section.neighbors", null,
    heading("Used alike", csvLink(csv("similar", { term, pos, top }))),
    warnings([...similar.warnings, review.error]),
    scope ? note(`From the documents whose ${scope}.`) : where.length > 0 && note("From the whole corpus: filters do not change neighbors."),
    similar.neighbors.length
      ? [table(["Neighbor", "Score", "Frequency", "Synonym?"], similar.neighbors.map(row)), h("div.dock", null, panel, keys)]
      : note("No word shares a context with it. Try a commoner word."),
  );
}
