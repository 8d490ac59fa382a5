// One-key commands. Rows marked data-row can be walked, and elements marked data-key are pressed.

import { byId } from "./dom.js";

function walk(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const place = rows.indexOf(document.activeElement.closest("[data-row]"));
  rows[place < 0 ? 0 : place + step]?.querySelector("a").focus();
}

let lastDecided;

function press(key) {
  let row = document.activeElement.closest("[data-row]");
  // A decision moves on to the next row, so the one to undo is the row before.
  if (key === "u" && row?.querySelector('[data-decision=""]') && lastDecided?.isConnected) {
    row = lastDecided;
    row.querySelector("a").focus();
  }
  const selector = `[data-key="${key}"]`;
  const target =
    row?.querySelector(selector) ??
    [...document.querySelectorAll(selector)].find((element) => !element.closest("[data-row]"));
  if (!target) return;
  // Unlike a click, a key never withdraws a decision: u does that.
  if (target.getAttribute("aria-pressed") !== "true") target.click();
  if (row && "ar".includes(key)) {
    lastDecided = row;
    walk(1);
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select")) return;
  // On a keyboard for another script, the key in the same place does.
  const latin = /^[\x20-\x7e]+$/.test(event.key);
  const key = (latin ? event.key : event.code.replace("Key", "")).toLowerCase();
  const inRows = event.target.closest("[data-row]");
  if (key === "/") byId("query").focus();
  else if (key === "j" || (key === "arrowdown" && inRows)) walk(1);
  else if (key === "k" || (key === "arrowup" && inRows)) walk(-1);
  else if (/^[arunp]$/.test(key) && !event.repeat) press(key);
  else return;
  event.preventDefault();
}

export const startKeys = () => document.addEventListener("keydown", onKey);
