// Shows the view that the address names.

import { conditions, get, go, here, view } from "./api.js";
import { comparisonView } from "./comparison.js";
import { byId, fill, h, loading, word } from "./dom.js";
import { showFilters, startFilters } from "./filters.js";
import { homeView } from "./home.js";
import { startKeys } from "./keys.js";
import { linesView } from "./lines.js";
import { reviewView } from "./review.js";
import { resetSearch, startSearch } from "./search.js";
import { wordView } from "./word.js";

const VIEWS = { "/": homeView, "/word": wordView, "/compare": comparisonView, "/lines": linesView, "/review": reviewView };
const main = byId("view");
let corpus;
let latest = 0;

function failure(error) {
  const links = (error.suggestions ?? []).map((term) => h("a", { href: view("/word", { term }) }, word(term)));
  const message = links.length ? error.message.replace(/ Close spellings.*/, " Did you mean:") : error.message;
  const advice = conditions().length
    ? h("a", { href: here({ where: [] }) }, "Try without the filters")
    : error.suggestions
      ? "Type the first letters in the search box to see what the corpus has."
      : h("a", { href: "/" }, "Back to the start");
  const title = error.suggestions ? "Nothing found" : "That did not work";
  const content = h(
    "section.intro", { role: "alert" },
    h("h1", null, title),
    h("p.lead", null, message),
    links.length ? h("p.words", null, links) : h("p", null, advice),
  );
  return { title, content };
}

function restorePlace() {
  const { scroll = 0, focus } = history.state ?? {};
  const left = [...main.querySelectorAll("a")].find((link) => link.getAttribute("href") === focus);
  (left ?? (location.pathname === "/" ? byId("query") : main)).focus({ preventScroll: true });
  scrollTo(0, scroll);
}

async function show() {
  const turn = ++latest;
  main.setAttribute("aria-busy", "true");
  showFilters();
  resetSearch();
  byId("home").href = view("/");
  byId("review-link").href = view("/review");
  // A quick answer replaces the old view with no flash between.
  const waiting = setTimeout(() => turn === latest && fill(main, loading("Reading the corpus")), 250);
  let page;
  try {
    corpus ??= startFilters(await get("corpus"));
    page = await VIEWS[location.pathname](corpus);
  } catch (error) {
    page = failure(error);
  }
  clearTimeout(waiting);
  if (turn !== latest) return;
  document.title = `${page.title} · wordkin`;
  fill(main, page.content).removeAttribute("aria-busy");
  if (document.activeElement !== byId("query")) restorePlace();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || link.hasAttribute("download") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("popstate", show);
history.scrollRestoration = "manual";
startSearch();
startKeys();
show();
