// What the review file holds, and what is on its way there. Only the server's word counts as decided.

import { getDecisions, postDecisions } from "./api.js";

/**
 * A decision on its way to the file. `reverse` marks the second of a decision both ways,
 * and `undoing` holds the row that this one takes back.
 * @typedef {Api.Saved & { reverse?: boolean, undoing?: Api.Decision, error?: string }} Row
 */

const BATCH = 50;
const LOOK_AGAIN_MS = 2000;
/** @param {Api.Pair} pair */
export const keyOf = ({ term, neighbor }) => JSON.stringify([term, neighbor]);
/** @param {Api.Decision} row */
const bare = ({ term, neighbor, decision }) => ({ term, neighbor, decision });

/** @type {Map<string, Api.Decision>} */
const onDisk = new Map();
/** @type {Map<string, Row>} */
const failed = new Map();
/** @type {Row[][]} */
const undoable = [];
/** @type {Row[]} */
const waiting = [];
/** @type {Row[]} */
let sending = [];
/** @type {() => string[]} */
let watched = () => [];
let stale = false;
/** @type {Promise<void> | null} */
let syncing = null;

// It fires "change" at any change, "saved" with the rows that reached the disk, and "overtaken" for an undo that came too late.
export const review = new EventTarget();
/** @param {"change" | "saved" | "overtaken"} type @param {Row[]} [detail] */
const announce = (type, detail) => review.dispatchEvent(new CustomEvent(type, { detail }));

/** @param {Api.Pair} pair */
const unsaved = (pair) => [...sending, ...waiting].findLast((row) => keyOf(row) === keyOf(pair));
/** @param {Api.Decision} row */
export const learn = (row) => onDisk.set(keyOf(row), bare(row));
export const failures = () => [...failed.values()];

/** @param {Api.Pair} pair */
export function stateOf(pair) {
  return { decision: onDisk.get(keyOf(pair))?.decision ?? null, saving: unsaved(pair), failed: failed.get(keyOf(pair)) };
}

/**
 * The undos whose pairs still hold the decision that they take back. Another tab may have made a later one.
 * @param {Row[]} undos
 */
async function stillUndoable(undos) {
  const { decisions } = await getDecisions([...new Set(undos.map((row) => row.term))]);
  const held = new Map(decisions.map((row) => [keyOf(row), row.decision]));
  return undos.filter((row) => {
    const decision = held.get(keyOf(row)) ?? null;
    if (decision === row.undoing?.decision) return held.set(keyOf(row), row.decision);
    learn({ ...row, decision });
    failed.delete(keyOf(row));
    if (decision !== row.decision) announce("overtaken");
    return false;
  });
}

// Saves the next run of decisions, or the next run of undos.
async function save() {
  const other = waiting.findIndex((row) => !row.undoing !== !waiting[0].undoing);
  sending = waiting.splice(0, other < 0 ? BATCH : Math.min(other, BATCH));
  let rows = sending;
  try {
    if (rows[0].undoing) rows = await stillUndoable(rows);
    const { decisions } = rows.length ? await postDecisions(rows.map(bare)) : { decisions: [] };
    rows.forEach((row, place) => {
      row.previous = decisions[place].previous;
      learn(row);
      failed.delete(keyOf(row));
    });
    if (rows.length) announce("saved", rows);
  } catch (error) {
    for (const row of rows) failed.set(keyOf(row), Object.assign(row, { error: error instanceof Error ? error.message : String(error) }));
  }
  sending = [];
}

async function look() {
  stale = false;
  const terms = new Set(watched());
  const answer = terms.size && (await getDecisions([...terms]).catch(() => null)); // a save reports the cause
  if (!answer) return;
  for (const [key, row] of onDisk) if (terms.has(row.term) || terms.has(row.neighbor)) onDisk.delete(key);
  answer.decisions.forEach(learn);
}

// One request at a time, so that the file ends as the last key left it, and no old answer overtakes a new one.
function sync() {
  announce("change");
  syncing ??= (async () => {
    do {
      await (waiting.length ? save() : look());
      announce("change");
    } while (waiting.length || stale);
    syncing = null;
  })();
}

export const settled = () => (waiting.length || sending.length ? syncing : null);

export function lookAgain() {
  stale = true;
  sync();
}

/** @param {Row[]} rows */
function send(rows) {
  waiting.push(...rows);
  sync();
}

/** @param {Api.Pair} pair @param {Api.Verdict} decision @param {boolean} bothWays */
export function decide({ term, neighbor }, decision, bothWays) {
  const pairs = [{ term, neighbor }, ...(bothWays ? [{ term: neighbor, neighbor: term, reverse: true }] : [])];
  const rows = pairs.map((pair) => ({ ...pair, decision, previous: (unsaved(pair) ?? stateOf(pair)).decision }));
  undoable.push(rows);
  send(rows);
}

// Takes back the latest decision that changed something, and returns its pair.
export function undo() {
  while (undoable.length) {
    const rows = undoable.pop()?.filter((row) => row.previous !== row.decision) ?? [];
    if (!rows.length) continue;
    send(rows.map((row) => ({ ...row, decision: row.previous, undoing: row })));
    return rows[0];
  }
}

export const retryFailures = () => send(failures());

export function forgetFailures() {
  failed.clear();
  announce("change");
}

/**
 * `headwords` gives the terms on the screen. Another tab, or an editor, may change their decisions.
 * @param {() => string[]} headwords
 */
export function watchDecisions(headwords) {
  watched = headwords;
  const lookIfSeen = () => document.hidden || syncing || lookAgain();
  setInterval(lookIfSeen, LOOK_AGAIN_MS);
  addEventListener("focus", lookIfSeen);
  document.addEventListener("visibilitychange", lookIfSeen);
  addEventListener("beforeunload", (event) => (settled() || failed.size) && event.preventDefault());
  addEventListener("pagehide", () => {
    while (waiting.length) postDecisions(waiting.splice(0, BATCH).map(bare));
  });
}
