// What a view shows in place of an answer.

import { conditions, here, parameter, parameters, TERM_KEYS, view } from "./address.js";
import { RequestError } from "./api.js";
import { forPage, h, word } from "./dom.js";
import { listControl } from "./sent-list.js";

/** @param {string} term @param {number} place */
function pointed(term, place) {
  const characters = [...term, " "];
  const [before, at, after] = [characters.slice(0, place), characters.slice(place, place + 1), characters.slice(place + 1)];
  return h("pre.pointed", null, before.join(""), h("mark", null, at.join("")), after.join(""));
}

/** @param {Api.Failure} error */
function advice(error) {
  const key = TERM_KEYS.find((each) => parameter(each) === error.term);
  if (key && (error.accented || error.suggestions?.length)) {
    /** @param {string} term */
    const link = (term) => h("a", { href: here({ [key]: term }) }, word(term));
    const others = error.suggestions?.filter((term) => !error.accented?.split("|").includes(term)) ?? [];
    return [
      error.accented && [h("p", null, "The corpus has it with other accents. ", h("a", { href: here({ ignore_accents: true }) }, "Ignore accents"), " to find:"), h("p.words", null, link(error.accented))],
      others.length > 0 && [h("p", null, error.accented ? "Or did you mean:" : "Did you mean:"), h("p.words", null, others.map(link))],
    ];
  }
  if (location.pathname === "/list" && parameter("stop_list")) return listControl("stop_list");
  if (error.place != null) return pointed(error.term ?? "", error.place);
  if (conditions().length) return h("p", null, h("a", { href: here({ where: [] }) }, "Try without the filters"));
  if (error.suggestions) return h("p", null, "Type the first letters in the search box to see what the corpus has.");
  if (location.pathname === "/word") return h("p", null, h("a", { href: view("/lines", parameters("term", "pos")) }, "Try its lines alone"));
  return h("p", null, h("a", { href: view("/", { name: null }) }, "Back to the start"));
}

/** @param {Error} error */
export function failureView(error) {
  /** @type {Api.Failure} */
  const details = error instanceof RequestError ? error.details : {};
  const { suggestions, cause } = details;
  const title = suggestions ? "Nothing found" : cause ? "The pattern cannot be run" : "That did not work";
  const message = suggestions?.length ? error.message.replace(/ Close spellings.*/, "") : (cause?.replace(/^[a-z]/, (letter) => letter.toUpperCase()) ?? error.message);
  return { title, content: h("section.intro", { role: "alert" }, h("h1", null, title), h("p.lead", null, forPage(message)), advice(details)) };
}

/** @returns {never} */
export function missingView() {
  throw new Error("There is no page at this address.");
}
