// The buttons that decide a pair, and the messages about saving.

import { change, parameter } from "./address.js";
import { decide, failures, forgetFailures, keyOf, learn, retryFailures, review, stateOf, undo, watchDecisions } from "./decisions.js";
import { byId, checkbox, controlOf, fill, h, toast, word } from "./dom.js";

/** @type {{ decision: Api.Verdict, key: string, sign: string, label: string, done: string }[]} */
const CHOICES = [
  { decision: "accept", key: "a", sign: "✓", label: "Accept", done: "Accepted" },
  { decision: "reject", key: "r", sign: "✕", label: "Reject", done: "Rejected" },
  { decision: null, key: "x", sign: "↺", label: "Withdraw", done: "Withdrawn" },
];
const KEYS = [["↓", "enter the list"], ["a", "accept"], ["r", "reject"], ["x", "withdraw"], ["u", "undo"], ["↵", "compare"]];

// The hints under a list take the focus after its last pair is decided.
export const END_OF_LIST = "end-of-list";

const groups = () => [...document.querySelectorAll(".decide")];
/** @param {Element} group */
const pairOf = (group) => ({ term: group.getAttribute("data-term") ?? "", neighbor: group.getAttribute("data-neighbor") ?? "" });
/** @param {Api.Verdict} decision */
const choiceOf = (decision) => CHOICES[CHOICES.findIndex((choice) => choice.decision === decision)];
/** @param {Api.Pair} pair @param {string} sign */
const arrow = ({ term, neighbor }, sign = "→") => [word(term), ` ${sign} `, word(neighbor)];

/** @param {Element} group */
function paint(group) {
  const { decision, saving, failed } = stateOf(pairOf(group));
  group.setAttribute("data-decision", decision ?? "");
  group.classList.toggle("failed", Boolean(failed));
  CHOICES.forEach((choice, place) => {
    const button = group.children[place];
    if (choice.decision) button.setAttribute("aria-pressed", String(choice.decision === decision));
    button.classList.toggle("saving", saving?.decision === choice.decision);
  });
  return group;
}

/**
 * A button always sends its own decision, whatever the page believed, so a second click changes nothing.
 * @param {Api.Decision} pair
 * @param {{ labelled?: boolean }} options
 */
export function decisionButtons(pair, { labelled = false } = {}) {
  learn(pair);
  /** @param {(typeof CHOICES)[number]} choice */
  const button = ({ decision, key, sign, label }) => {
    const onclick = () => decide(pair, decision, parameter("both") === "true");
    const attributes = { type: "button", "data-key": key, "aria-label": label, title: `${label} (${key})`, onclick };
    return h(`button.${label.toLowerCase()}`, attributes, labelled ? [label, h("kbd", null, key)] : sign);
  };
  const attributes = { role: "group", "aria-label": `${pair.neighbor} as a synonym of ${pair.term}`, "data-term": pair.term, "data-neighbor": pair.neighbor };
  return paint(h("span.decide", attributes, CHOICES.map(button)));
}

export const bothWays = () => checkbox("Decide both ways", parameter("both") === "true", (both) => change({ both }));
export const keyHints = () => h("div", { id: END_OF_LIST, tabindex: -1 }, h("p.keys", null, KEYS.map(([key, action]) => h("span", null, h("kbd", null, key), action))));

export function undoLast() {
  const pair = undo();
  if (!pair) return toast("Nothing to undo.");
  const group = groups().find((each) => keyOf(pairOf(each)) === keyOf(pair));
  controlOf(group?.closest("[data-row]"))?.focus();
}

function showFailures() {
  const [rows, box] = [failures(), byId("unsaved")];
  const shown = JSON.stringify(rows);
  if (box.dataset.shown === shown) return; // drawing it again would take the focus from its buttons
  box.dataset.shown = shown;
  box.hidden = !rows.length;
  fill(
    box,
    rows.length > 0 && [
      h("strong", null, "Not saved: "),
      rows.map((row) => [`${choiceOf(row.decision).label.toLowerCase()} `, arrow(row), ". "]),
      `${rows.at(-1)?.error} `,
      h("button", { type: "button", onclick: retryFailures }, "Try again"),
      h("button", { type: "button", onclick: forgetFailures }, "Discard"),
    ],
  );
}

/** @param {import("./decisions.js").Row[]} rows */
function showSaved(rows) {
  const row = rows.findLast((each) => !each.reverse) ?? rows[rows.length - 1];
  toast([row.undoing ? "Undone" : choiceOf(row.decision).done, ": ", arrow(row, rows.at(-1) === row ? "→" : "↔")]);
}

export function startDeciding() {
  review.addEventListener("change", () => {
    groups().forEach(paint);
    showFailures();
  });
  review.addEventListener("saved", (event) => event instanceof CustomEvent && showSaved(event.detail));
  review.addEventListener("overtaken", () => toast("Not undone: it was changed elsewhere since."));
  watchDecisions(() => groups().map((group) => pairOf(group).term));
}
