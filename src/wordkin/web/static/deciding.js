// The accept and reject buttons of one pair.

import { post } from "./api.js";
import { h, toast, word } from "./dom.js";

const CHOICES = [
  { decision: "accept", key: "a", sign: "✓", label: "Accept" },
  { decision: "reject", key: "r", sign: "✕", label: "Reject" },
];
const SAVED = { accept: "Accepted", reject: "Rejected", null: "Withdrawn" };

// Decisions are sent one after another, so the file ends as the last key left it.
let sending = Promise.resolve();
export const settled = () => sending;

export function decisionButtons({ term, neighbor, decision }, { labelled = false, onSaved } = {}) {
  let saved = decision;
  const group = h("span.decide", { role: "group", "aria-label": `${neighbor} as a synonym of ${term}` });

  function show(shown) {
    group.dataset.decision = shown ?? "";
    CHOICES.forEach((choice, place) => group.children[place].setAttribute("aria-pressed", choice.decision === shown));
  }

  function decide(wanted) {
    show(wanted);
    sending = sending.then(async () => {
      try {
        await post("review", { term, neighbor, decision: wanted });
        saved = wanted;
        toast([`${SAVED[wanted]}: `, word(term), " → ", word(neighbor)]);
        onSaved?.();
      } catch (error) {
        show(saved);
        toast(`Not saved. ${error.message}`, true);
      }
    });
  }

  for (const { decision: choice, key, sign, label } of CHOICES) {
    const onclick = () => decide(group.dataset.decision === choice ? null : choice);
    const attributes = { type: "button", "data-key": key, "aria-label": label, title: `${label} (${key})`, onclick };
    group.append(h(`button.${choice}`, attributes, labelled ? [label, h("kbd", null, key)] : sign));
  }
  group.append(h("button", { hidden: true, "data-key": "u", onclick: () => decide(null) }));
  show(saved);
  return group;
}
