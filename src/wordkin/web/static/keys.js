// One-key commands. Letters are commands only in a row marked data-row: anywhere else they start a search.

import { undoLast } from "./deciding.js";
import { byId } from "./dom.js";

const PAGING = { arrowright: "n", arrowleft: "p", n: "n", p: "p" };
const STEPS = { arrowdown: 1, arrowup: -1, j: 1, k: -1 };

function walk(row, step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const next = row ? rows[rows.indexOf(row) + step] : rows.find((each) => each.getBoundingClientRect().top >= 0);
  next?.querySelector("a, button").focus();
  return Boolean(row || next);
}

function press(scope, key) {
  const target = scope.querySelector(`[data-key="${key}"]`);
  target?.click();
  return Boolean(target);
}

// Whether the key was a command.
function command(key, row, held) {
  if (!row && key.length === 1) return false;
  if (key in STEPS) return Boolean(row || key === "arrowdown") && walk(row, STEPS[key]);
  if (key in PAGING) return press(document, PAGING[key]);
  if (key === "escape") byId("view").focus({ preventScroll: true });
  else if (!row?.querySelector(".decide") || !"arxu".includes(key)) return false;
  else if (held) return true;
  else if (key === "u") undoLast();
  else if (press(row, key) && key !== "x") walk(row, 1);
  return true;
}

function onKey(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input:not([type=checkbox]), select, textarea")) return;
  // On a keyboard for another script, the key in the same place is the command.
  const latin = /^[\x20-\x7e]+$/.test(event.key);
  const key = (latin ? event.key : event.code.replace("Key", "")).toLowerCase();
  if (command(key, event.target.closest("[data-row]"), event.repeat)) return event.preventDefault();
  if ([...event.key].length > 1 || event.key === " ") return;
  byId("query").focus();
  byId("query").select();
  if (event.key === "/") event.preventDefault(); // any other character lands in the box
}

export const startKeys = () => document.addEventListener("keydown", onKey);
