// The search box and its completions.

import { get, go, view } from "./api.js";
import { byId, fill, h, number, word } from "./dom.js";

const input = byId("query");
const list = byId("completions");
let offered = [];
let active = -1;

function offer(completions, chosen = -1) {
  [offered, active] = [completions, chosen];
  const option = ({ text, frequency }, place) =>
    h(
      "li",
      { id: `completion-${place}`, role: "option", "aria-selected": String(place === active), onmousedown: () => search(text) },
      word(text),
      h("span", null, number(frequency)),
    );
  fill(list, offered.map(option)).hidden = !offered.length;
  input.setAttribute("aria-expanded", String(!list.hidden));
  input.setAttribute("aria-activedescendant", active < 0 ? "" : `completion-${active}`);
}

function search(term) {
  if (!term.trim()) return;
  input.blur();
  go(view("/word", { term: term.trim() }));
}

async function complete() {
  const prefix = input.value;
  offer(offered);
  const { completions } = await get("complete", { prefix: prefix || " " }).catch(() => ({ completions: [] }));
  if (input.value === prefix && document.activeElement === input) offer(completions);
}

function steer(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    offer(offered, Math.max(-1, Math.min(offered.length - 1, active + step)));
  } else if (event.key === "Escape") {
    if (offered.length) offer([]);
    else byId("view").focus();
  }
}

export function resetSearch() {
  input.value = "";
  offer([]);
}

export function startSearch() {
  input.addEventListener("input", complete);
  input.addEventListener("keydown", steer);
  input.addEventListener("blur", () => offer([]));
  byId("search").addEventListener("submit", (event) => {
    event.preventDefault();
    search(offered[active]?.text ?? input.value);
  });
}
