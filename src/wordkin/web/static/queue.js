// The pairs of some headwords, surest first, to be decided one after another.

import { change, go, here, ownDocuments, parameter, quoted, view, whole } from "./address.js";
import { csv, get } from "./api.js";
import { bothWays, decisionButtons } from "./deciding.js";
import { chance, checkbox, counted, csvLink, fill, h, heading, lead, meter, note, number, submitting, table, tag, title, warnings } from "./dom.js";
import { evidenceDock } from "./evidence.js";
import { CONFIDENCE, KINDS, thesaurusScope } from "./neighbors.js";
import { steps } from "./paging.js";
import { afterEachSave, pairLink, reviewTabs } from "./review.js";

const PAGE = 25;
const [MOST_CHARACTERS, LONGEST_ADDRESS] = [6000, 60_000];

/** @param {string} terms */
function headwordsForm(terms) {
  const box = h("textarea", { "aria-label": "Headwords", rows: 8, dir: "auto", spellcheck: "false", required: true }, terms);
  const target = () => here({ terms: box.value.trim(), offset: null });
  box.oninput = () => box.setCustomValidity(box.value.length > MOST_CHARACTERS || target().length > LONGEST_ADDRESS ? "The list is too long for one queue. Take about 500 headwords at a time." : "");
  const onsubmit = submitting(() => go(target()));
  return h("form.headwords", { onsubmit }, heading("Headwords"), note("One on each line, or with commas between."), box, h("button.primary", null, "Show their pairs"));
}

/** @param {Api.Queue} queue */
function pairsTable({ pairs, provenance }) {
  const [dock, withEvidence] = evidenceDock();
  /** @param {Api.Candidate} pair */
  const row = (pair) => {
    const tags = { pos: pair.pos, second_pos: pair.neighbor_pos };
    const lines = view("/lines", { term: quoted(pair.neighbor), pos: pair.neighbor_pos, ...ownDocuments(provenance.settings.where) });
    return h(
      "tr", withEvidence({ first: quoted(pair.term), second: quoted(pair.neighbor), ...tags }),
      h("td", null, pairLink(pair.term, pair.neighbor, tags), " ", pair.kind !== "similar" && tag(KINDS[pair.kind].one)),
      h("td", null, meter(pair.confidence), h("span.figure", null, chance(pair.confidence))),
      h("td", null, h("a", { href: lines }, number(pair.frequency))),
      h("td", null, decisionButtons(pair)),
    );
  };
  return [table(["Pair", "Confidence", "Lines", "Synonym?"], pairs.map(row)), dock, note(CONFIDENCE)];
}

/** @param {Api.Corpus} corpus */
export async function queueView(corpus) {
  const asked = { terms: parameter("terms") ?? corpus.starters.join("\n"), new_only: parameter("new_only") === "true", offset: whole("offset"), top: PAGE };
  const queue = await get("queue", asked).catch((/** @type {Error} */ error) => error);
  if (queue instanceof Error) {
    // The list stays in its box, to be mended.
    return { title: "Review queue", content: [title("Review", reviewTabs()), warnings([queue.message]), h("div.columns.aside", null, headwordsForm(asked.terms))] };
  }
  const scope = thesaurusScope(queue.provenance.settings, corpus);
  const left = h("span");
  /** @param {Api.Queue} page */
  const showLeft = ({ undecided }) => fill(left, ` · ${number(undecided)} left to decide`);
  showLeft(queue);
  afterEachSave(left, () => get("queue", { ...asked, top: 1 }).then(showLeft));
  const content = [
    title("Review", lead(`${counted(queue.total, "pair")} of ${counted(queue.headwords, "headword")}`, left), reviewTabs()),
    h(
      "div.columns.aside", null,
      headwordsForm(asked.terms),
      h(
        "section.queue", null,
        heading("Surest first", checkbox("Only new", asked.new_only, (only) => change({ new_only: only, offset: null })), bothWays(), csvLink(csv("queue", asked))),
        warnings(queue.warnings),
        scope && note(`From ${scope}.`),
        queue.pairs.length ? pairsTable(queue) : note(queue.total ? "Every pair from here on is decided." : "These headwords have no neighbors."),
        steps(queue.previous != null && { offset: queue.previous || null }, null, queue.next != null && { offset: queue.next }),
      ),
    ),
  ];
  return { title: "Review queue", content };
}
