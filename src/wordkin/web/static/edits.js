// Saves the edits of entries, one at a time and in order, and keeps those that failed in sight.

import { postEdit, postUndo } from "./api.js";
import { byId, fill, forPage, h, toast } from "./dom.js";

/**
 * @typedef {object} Edit
 * @property {Api.Term} entry
 * @property {string} subject What it changes. A later edit of the same subject replaces a failed one.
 * @property {string} label The edit in words.
 * @property {() => Api.Edit} request Called when its turn comes, as earlier edits may rename senses.
 * @property {(names: string[]) => unknown} onSaved
 * @property {number} [position]
 */

/** @type {{ edit: Edit, token: string }[]} */
const undoable = [];
/** @type {Map<string, { edit: Edit, error: string }>} */
const failed = new Map();
/** @type {Promise<unknown>} */
let last = Promise.resolve();
let unsent = 0;

export const editsSettled = () => last;
/** @param {Api.Term} entry */
const keyOf = ({ term, pos }) => JSON.stringify([term, pos]);

/** @template Outcome @param {() => Promise<Outcome>} step */
function inTurn(step) {
  unsent++;
  const outcome = last.then(step).finally(() => unsent--);
  last = outcome.catch(() => {});
  return outcome;
}

function showFailures() {
  const rows = [...failed.values()];
  const discard = () => {
    failed.clear();
    showFailures();
  };
  fill(
    byId("unsaved-edits"),
    h("strong", null, "Not saved: "),
    rows.map(({ edit }) => h("bdi", null, `${edit.label}. `)),
    `${rows.at(-1)?.error ?? ""} `,
    h("button", { type: "button", onclick: () => rows.map(({ edit }) => saveEdit(edit)) }, "Try again"),
    h("button", { type: "button", onclick: discard }, "Discard"),
  ).hidden = !rows.length;
}

/** Resolves when the edit is on disk, or listed as failed. @param {Edit} edit */
export function saveEdit(edit) {
  const key = keyOf(edit.entry) + edit.subject;
  return inTurn(async () => {
    const answer = await postEdit({ ...edit.entry, ...edit.request() }).catch((/** @type {Error} */ error) => error);
    if (answer instanceof Error) failed.set(key, { edit, error: forPage(answer.message) });
    else {
      failed.delete(key);
      undoable.push({ edit, token: answer.undo });
      edit.onSaved(answer.names);
    }
    showFailures();
  });
}

/** Takes back an entry's latest edit, and resolves to it. @param {Api.Term} entry */
export function undoEdit(entry) {
  return inTurn(async () => {
    const place = undoable.findLastIndex(({ edit }) => keyOf(edit.entry) === keyOf(entry));
    if (place < 0) return toast("Nothing to undo.");
    const answer = await postUndo(undoable[place].token).catch((/** @type {Error} */ error) => error);
    if (answer instanceof Error) return toast(answer.message);
    const [{ edit }] = undoable.splice(place, 1);
    toast(`Undone: ${edit.label}`);
    return edit;
  });
}

export function startEdits() {
  // Leaving a box saves its text, so leaving the view must leave the box first.
  const leaveBox = () => {
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && focused.closest(".sense-cards")) focused.blur();
  };
  addEventListener("popstate", leaveBox);
  addEventListener("beforeunload", (event) => {
    leaveBox();
    if (unsent || failed.size) event.preventDefault();
  });
}
