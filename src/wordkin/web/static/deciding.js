// The buttons that decide a pair, and the messages about saving.

import { change, parameter } from "./address.js";
import { decide, failures, forgetFailures, learn, retryFailures, review, stateOf, undo, watchDecisions } from "./decisions.js";
import { byId, checkbox, fill, h, toast, word } from "./dom.js";

const CHOICES = [
  { decision: "accept", key: "a", sign: "✓", label: "Accept", done: "Accepted" },
  { decision: "reject", key: "r", sign: "✕", label: "Reject", done: "Rejected" },
  { decision: null, key: "x", sign: "↺", label: "Withdraw", done: "Withdrawn" },
];
const KEYS = [["↓", "enter the list"], ["a", "accept"], ["r", "reject"], ["x", "withdraw"], ["u", "undo"], ["↵", "compare"]];

const groups = () => [...document.querySelectorAll(".decide")];
const choiceOf = (decision) => CHOICES.find((choice) => choice.decision === decision);
const arrow = ({ term, neighbor }, sign = "→") => [word(term), ` ${sign} `, word(neighbor)];

function paint(group) {
  const { decision, saving, failed } = stateOf(group.dataset);
  group.dataset.decision = decision ?? "";
  group.classList.toggle("failed", Boolean(failed));
  CHOICES.forEach((choice, place) => {
    const button = group.children[place];
    if (choice.decision) button.setAttribute("aria-pressed", choice.decision === decision);
    button.classList.toggle("saving", saving?.decision === choice.decision);
  });
  return group;
}

// A button always sends its own decision, whatever the page believed, so a second click changes nothing.
export function decisionButtons(pair, { labelled = false } = {}) {
  learn(pair);
  const button = ({ decision, key, sign, label }) => {
    const onclick = () => decide(pair, decision, parameter("both") === "true");
    const attributes = { type: "button", "data-key": key, "aria-label": label, title: `${label} (${key})`, onclick };
    return h(`button.${label.toLowerCase()}`, attributes, labelled ? [label, h("kbd", null, key)] : sign);
  };
  const attributes = { role: "group", "aria-label": `${pair.neighbor} as a synonym of ${pair.term}`, "data-term": pair.term, "data-neighbor": pair.neighbor };
  return paint(h("span.decide", attributes, CHOICES.map(button)));
}

export const bothWays = () => checkbox("Decide both ways", parameter("both") === "true", (both) => change({ both }));
export const keyHints = () => h("p.keys", null, KEYS.map(([key, action]) => h("span", null, h("kbd", null, key), action)));

export function undoLast() {
  const pair = undo();
  if (!pair) return toast("Nothing to undo.");
  const group = groups().find(({ dataset }) => dataset.term === pair.term && dataset.neighbor === pair.neighbor);
  group?.closest("[data-row]").querySelector("a, button").focus();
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
      `${rows.at(-1).error} `,
      h("button", { type: "button", onclick: retryFailures }, "Try again"),
      h("button", { type: "button", onclick: forgetFailures }, "Discard"),
    ],
  );
}

function showSaved({ detail: rows }) {
  const row = rows.findLast((each) => !each.reverse) ?? rows.at(-1);
  toast([row.undoing ? "Undone" : choiceOf(row.decision).done, ": ", arrow(row, rows.at(-1) === row ? "→" : "↔")]);
}

export function startDeciding() {
  review.addEventListener("change", () => {
    groups().forEach(paint);
    showFailures();
  });
  review.addEventListener("saved", showSaved);
  watchDecisions(() => groups().map((group) => group.dataset.term));
}
