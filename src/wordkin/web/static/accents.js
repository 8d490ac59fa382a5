// Searching with any accents. The server respells what was typed, as "cafe|café", and a view asks for that.
// So the links that lead on from it are exact, and each count still opens its own lines.

import { change, parameter, respell, typedTerms } from "./address.js";
import { get } from "./api.js";
import { byId } from "./dom.js";

const box = () => /** @type {HTMLInputElement} */ (byId("ignore-accents"));
/** What the address of a search holds beside its terms. */
export const accentChoice = () => ({ ignore_accents: box().checked });

/** A term typed in a further box. It is respelled now, so that the view's own term stays as it is. @param {string} term */
export async function spelled(term) {
  const answer = box().checked ? await get("spellings", { term }).catch(() => null) : null; // the view reports a faulty term
  return answer?.terms[0] ?? term;
}

export async function respellAddress() {
  const typed = parameter("ignore_accents") === "true" ? typedTerms() : [];
  if (!typed.length) return;
  box().checked = true;
  const { terms } = await get("spellings", { term: typed });
  respell(typed.map((term, place) => [term, terms[place]]));
}

export function startAccents() {
  // An entry belongs to one spelling.
  box().onchange = () => typedTerms().length > 0 && location.pathname !== "/entry" && change({ ...accentChoice(), sense: null, offset: null, open: null });
}
