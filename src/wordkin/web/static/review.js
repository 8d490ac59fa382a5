// The decisions so far, beside the export.

import { parameter, quoted, view } from "./address.js";
import { csv, get } from "./api.js";
import { bothWays, decisionButtons, keyHints } from "./deciding.js";
import { review } from "./decisions.js";
import { csvLink, fill, h, heading, lead, note, number, table, tabs, title, word } from "./dom.js";
import { exportSection } from "./export.js";
import { steps } from "./paging.js";

const PAGE = 50;

export function reviewTabs() {
  /** @param {string} text @param {string} path @returns {[string, string, boolean]} */
  const tab = (text, path) => [text, view(path, { terms: parameter("terms") }), location.pathname === path];
  return tabs("Review", [tab("Queue", "/queue"), tab("Decisions and export", "/review")]);
}

/** @param {string} term @param {string} neighbor @param {Page.Values} [tags] */
export const pairLink = (term, neighbor, tags) =>
  h("a", { href: view("/compare", { first: quoted(term), second: quoted(neighbor), ...tags }) }, word(term), h("span.slot", null, " → "), word(neighbor));

/** Keeps a count up to date for as long as it is shown. @param {Element} element @param {() => unknown} recount */
export function afterEachSave(element, recount) {
  const listener = () => (element.isConnected ? recount() : review.removeEventListener("saved", listener));
  review.addEventListener("saved", listener);
}

/** @param {Api.History} first */
function summary(first) {
  const element = h("span");
  /** @param {Api.History} page */
  const show = ({ total, accepted }) => fill(element, `${number(accepted)} accepted · ${number(total - accepted)} rejected`);
  afterEachSave(element, () => get("review", { name: null, top: 1 }).then(show));
  return show(first);
}

export async function reviewView() {
  // Pages are counted from the earliest decision, so withdrawing some on this one moves none of the next.
  const asked = { name: null, before: parameter("before"), top: PAGE };
  const page = await get("review", asked);
  const later = page.total - page.earlier - page.decisions.length;
  /** @param {Api.Decision} pair */
  const row = (pair) => h("tr", { "data-row": true }, h("td", null, pairLink(pair.term, pair.neighbor)), h("td", null, decisionButtons(pair)));
  const content = [
    title("Review", lead(summary(page)), reviewTabs()),
    h(
      "div.columns", null,
      h(
        "section", null,
        heading("Decisions, latest first", bothWays(), page.total > 0 && csvLink(csv("review", { name: null, top: page.total }))),
        page.total
          ? [table(["Pair", "Synonym?"], page.decisions.map(row)), keyHints()]
          : h("p", null, "None yet. Decide the neighbors on a word's page, or work through the ", h("a", { href: view("/queue") }, "queue"), "."),
        steps(
          later > 0 && { before: later > PAGE ? page.total - later + PAGE : null },
          `${number(later + 1)}–${number(page.total - page.earlier)} of ${number(page.total)}`,
          page.earlier > 0 && { before: page.earlier },
        ),
        note("Kept in ", h("code", null, page.file), ", which you can edit and put under version control."),
      ),
      exportSection(),
    ),
  ];
  return { title: "Review", content };
}
