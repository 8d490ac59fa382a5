// Boxes that take a term, with their completions, and the search box itself.

import { accentChoice, spelled } from "./accents.js";
import { conditions, go, here, parameter, parameters, view } from "./address.js";
import { latestOnly } from "./api.js";
import { byId, fill, h, number, searchBox, submitting, tabs, tag, word } from "./dom.js";

/** @typedef {{ text: string, meaning?: string, frequency?: number }} Offer */

let boxes = 0;

/** Terms of each kind, made from the corpus's own words so that they find something. @param {Api.Corpus} corpus */
export function termExamples({ starters, tagged }) {
  const [one = "freedom", other = "liberty"] = starters.filter((text) => /^\p{L}+$/u.test(text));
  const examples = [
    [`${one}|${other}`, "either word"],
    [`${one.slice(0, 5)}*`, "words that start so"],
    [`* ${one}`, "any word, and then this one"],
    [tagged ? '[pos="ADJ"] [pos="NOUN"]' : `[lc="${one}"] []{0,3} "[,.]"`, "a pattern in CQL"],
  ];
  return examples.map(([text, meaning]) => ({ text, meaning }));
}

/**
 * Enter submits the box's form. `examples` gives what an empty box offers.
 * @param {Page.Attributes} attributes
 * @param {() => Offer[]} examples
 */
export function termBox(attributes, examples = () => []) {
  const id = `offers-${++boxes}`;
  const list = h("ul.offers", { id, role: "listbox", "aria-label": "Completions", hidden: true });
  const input = h("input", {
    type: "text", dir: "auto", role: "combobox", maxlength: 1000, required: true, autocomplete: "off", autocapitalize: "off", spellcheck: "false",
    "aria-autocomplete": "list", "aria-controls": id, "aria-expanded": "false", ...attributes,
  });
  const ask = latestOnly();
  /** @type {Offer[]} */
  let offered = [];
  let active = -1;

  /** @param {Offer} offer */
  function take({ text }) {
    input.value = text;
    input.form?.requestSubmit();
  }

  /** @param {Offer[]} offers @param {number} chosen */
  function offer(offers, chosen = -1) {
    [offered, active] = [offers, chosen];
    /** @param {Offer} each @param {number} place */
    const option = (each, place) =>
      h(
        "li", { id: `${id}-${place}`, role: "option", "aria-selected": String(place === active), onclick: () => take(each) },
        word(each.text),
        h("span", null, each.meaning ?? number(each.frequency ?? 0)),
      );
    fill(list, offered.map(option)).hidden = !offered.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `${id}-${active}`);
  }

  async function complete() {
    const prefix = input.value;
    if (!prefix) return offer(examples());
    offer(offered.filter((each) => !each.meaning));
    const { completions } = await ask("complete", { prefix, where: conditions(), ...accentChoice() }).catch(() => ({ completions: [] }));
    if (input.value === prefix && document.activeElement === input) offer(completions);
  }

  /** @param {KeyboardEvent} event */
  function steer(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !offered.length) offer(examples());
    else if (step) offer(offered, Math.max(-1, Math.min(offered.length - 1, active + step)));
    else if (event.key === "Enter" && offered[active]) take(offered[active]);
    else if (event.key !== "Escape") return;
    else if (offered.length) offer([]);
    else byId("view").focus({ preventScroll: true });
    event.preventDefault();
  }

  input.addEventListener("input", complete);
  input.addEventListener("keydown", steer);
  input.addEventListener("click", () => offered.length || offer(examples()));
  input.addEventListener("blur", () => offer([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  return h("span.term-box", null, input, list);
}

/**
 * A form of one box, which hands over the term that is submitted.
 * @param {string} label
 * @param {string} placeholder
 * @param {(term: string) => unknown} onTerm
 * @param {"form" | `form.${string}`} name
 */
export function termForm(label, placeholder, onTerm, name = "form") {
  const box = termBox({ "aria-label": label, placeholder });
  return h(name, { onsubmit: submitting(() => spelled(typedIn(box)).then(onTerm)) }, box);
}

/** @param {Element} box */
export const typedIn = (box) => box.querySelector("input")?.value.trim() ?? "";

/** The views of one term. @param {Record<"term" | "pos" | "sense", Page.Scalar>} entry */
export function termTabs({ term, pos, sense }) {
  const views = [["Entry", "/word"], ["Edit senses", "/entry"], ["Lines", "/lines"], ["Frequency", "/frequency"]];
  const editable = !/[*|[\]"]/.test(String(term)); // a pattern has no entry
  return tabs("Views of the term", views.filter(([, path]) => editable || path !== "/entry").map(([text, path]) => [text, view(path, { term, pos, sense, ...parameters("by", "bin") }), location.pathname === path]));
}

/** Links to a word's parts of speech. @param {Api.Term & { readings: Api.Reading[] }} entry */
export function readingTabs({ term, pos, readings }) {
  /** @param {Api.Reading} other @returns {[Page.Content, string, boolean]} */
  const tab = (other) => [
    [other.term !== term && word(other.term), tag(other.pos), number(other.frequency)],
    here({ term: other.term, pos: other.pos, sense: null }),
    other.term === term && other.pos === pos?.toUpperCase(),
  ];
  return readings.length > 1 && tabs("Parts of speech", readings.map(tab));
}

/** @type {Offer[]} */
let examples = [];

export function showSearch() {
  searchBox().value = parameter("term") ?? "";
}

/** @param {Api.Corpus} corpus */
export function offerExamples(corpus) {
  examples = termExamples(corpus);
}

export function startSearch() {
  const attributes = { id: "query", "aria-label": "Word, phrase or pattern", placeholder: "Word, phrase or pattern" };
  const box = termBox(attributes, () => examples);
  box.append(h("kbd", { "aria-hidden": "true" }, "/"));
  byId("search").prepend(box);
  byId("search").addEventListener("submit", (event) => {
    event.preventDefault();
    const term = searchBox().value.trim();
    if (!term) return;
    byId("view").focus({ preventScroll: true });
    go(view("/word", { term, ...accentChoice() }));
  });
}
