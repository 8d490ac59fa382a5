// One-key commands. Letters are commands only in a row marked data-row: anywhere else they start a search.

import { END_OF_LIST, undoLast } from "./deciding.js";
import { byId, controlOf, searchBox, targetOf, toast } from "./dom.js";

/** @type {Record<string, string>} */
const PAGING = { arrowright: "n", arrowleft: "p", n: "n", p: "p" };
/** @type {Record<string, number>} */
const STEPS = { arrowdown: 1, arrowup: -1, j: 1, k: -1 };

const DECIDING = ["a", "r", "x", "u"];

/** What has the focus only because the page put it back there. @type {Element | null} */
let restored = null;
/** The keys pressed while the list goes on to its next page, or null at any other time. @type {string[] | null} */
let typedAhead = null;

const allRows = () => [...document.querySelectorAll("[data-row]")];

/** Moves the focus to another row, or into the list. @param {Element | null} row @param {number} step */
function walk(row, step) {
  const rows = allRows();
  const next = row ? rows[rows.indexOf(row) + step] : rows.find((each) => each.getBoundingClientRect().top >= 0);
  controlOf(next)?.focus();
  restored = null;
  return Boolean(row || next);
}

/** @param {ParentNode} scope @param {string} key */
function press(scope, key) {
  const target = scope.querySelector(`[data-key="${key}"]`);
  if (target instanceof HTMLElement) target.click();
  return Boolean(target);
}

/**
 * Leaves a pair that was just decided, so that the next key cannot overwrite it.
 * @param {Element} row
 */
function moveOn(row) {
  const rows = allRows();
  if (row !== rows.at(-1)) walk(row, 1);
  else if (press(document, "n")) typedAhead = [];
  else if (rows.length > 1) document.getElementById(END_OF_LIST)?.focus({ preventScroll: true });
}

/**
 * Runs a key's command, and returns whether it has one.
 * @param {string} key
 * @param {Element} focused
 * @param {boolean} [held]
 */
function command(key, focused, held) {
  if (typedAhead && DECIDING.includes(key)) return held || typedAhead.push(key) > 0;
  const [row, atEnd] = [focused.closest("[data-row]"), focused.id === END_OF_LIST];
  if (key.length === 1 && (focused === restored || !(row || atEnd))) return false;
  if (key in STEPS && atEnd) return STEPS[key] > 0 || walk(allRows().at(-1) ?? null, 0);
  if (key in STEPS) return Boolean(row || key === "arrowdown") && walk(row, STEPS[key]);
  if (key in PAGING) return press(document, PAGING[key]);
  if (key === "escape") byId("view").focus({ preventScroll: true });
  else if (!DECIDING.includes(key) || !(atEnd || row?.querySelector(".decide"))) return false;
  else if (held) return true;
  else if (key === "u") undoLast();
  else if (!row) toast("That was the last pair.");
  else if (press(row, key) && key !== "x") moveOn(row);
  return true;
}

/**
 * A key's name in lower case. On a keyboard for another script, it is that of the Latin key in the same place.
 * @param {KeyboardEvent} event
 */
export const keyOf = (event) => (/^[\x20-\x7e]+$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.defaultPrevented || event.altKey || targetOf(event).closest("input:not([type=checkbox]), select, textarea, dialog")) return;
  if (event.ctrlKey || event.metaKey) return keyOf(event) === "z" && !event.shiftKey && press(document, "undo") && event.preventDefault();
  if (command(keyOf(event), targetOf(event), event.repeat)) return event.preventDefault();
  if ([...event.key].length > 1 || event.key === " ") return;
  searchBox().focus();
  searchBox().select();
  if (event.key === "/") event.preventDefault(); // any other character lands in the box
}

// Called when a new view has the focus. One who comes back to a list has not asked to decide anything yet.
export function resumeKeys() {
  const keys = typedAhead;
  [restored, typedAhead] = [document.activeElement, null];
  if (!keys) return;
  walk(allRows()[0] ?? null, 0);
  for (const key of keys) command(key, document.activeElement ?? document.body);
}

export function startKeys() {
  document.addEventListener("keydown", onKey);
  addEventListener("popstate", () => {
    typedAhead = null; // they were meant for the next page, and no other view
  });
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, (event) => {
      if (type === "pointerdown" || event.target !== restored) restored = null;
    });
  }
}
