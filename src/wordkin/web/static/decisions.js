// What the review file holds, and what is on its way there. Only the server's word counts as decided.

import { getDecisions, postDecisions } from "./api.js";

const BATCH = 50;
const LOOK_AGAIN_MS = 2000;
const keyOf = ({ term, neighbor }) => JSON.stringify([term, neighbor]);
const bare = ({ term, neighbor, decision }) => ({ term, neighbor, decision });

const onDisk = new Map();
const failed = new Map();
const undoable = [];
let waiting = [];
let sending = [];
let watched = () => [];
let stale = false;
let syncing;

// It fires "change" at any change, and "saved" with the rows that reached the disk.
export const review = new EventTarget();
const announce = (type, detail) => review.dispatchEvent(new CustomEvent(type, { detail }));

const unsaved = (pair) => [...sending, ...waiting].findLast((row) => keyOf(row) === keyOf(pair));
export const learn = (row) => onDisk.set(keyOf(row), bare(row));
export const failures = () => [...failed.values()];

export function stateOf(pair) {
  return { decision: onDisk.get(keyOf(pair))?.decision ?? null, saving: unsaved(pair), failed: failed.get(keyOf(pair)) };
}

async function save() {
  sending = waiting.splice(0, BATCH);
  const rows = sending;
  try {
    const { decisions } = await postDecisions(rows.map(bare));
    rows.forEach((row, place) => {
      row.previous = decisions[place].previous;
      learn(row);
      failed.delete(keyOf(row));
    });
    announce("saved", rows);
  } catch (error) {
    for (const row of rows) failed.set(keyOf(row), Object.assign(row, { error: error.message }));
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

function send(rows) {
  waiting.push(...rows);
  sync();
}

export function decide({ term, neighbor }, decision, bothWays) {
  const pairs = [{ term, neighbor }, ...(bothWays ? [{ term: neighbor, neighbor: term, reverse: true }] : [])];
  const rows = pairs.map((pair) => ({ ...pair, decision, previous: (unsaved(pair) ?? stateOf(pair)).decision }));
  undoable.push(rows);
  send(rows);
}

// Takes back the latest decision that changed something, and returns its pair.
export function undo() {
  while (undoable.length) {
    const rows = undoable.pop().filter((row) => row.previous !== row.decision);
    if (!rows.length) continue;
    send(rows.map((row) => ({ ...row, decision: row.previous, undoing: true })));
    return rows[0];
  }
}

export const retryFailures = () => send(failures());

export function forgetFailures() {
  failed.clear();
  announce("change");
}

// `headwords` gives the terms on the screen. Another tab, or an editor, may change their decisions.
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
