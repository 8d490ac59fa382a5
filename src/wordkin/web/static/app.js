// Shows the view that the address names. All else that it shows is asked of the server each time.

import { respellAddress, startAccents } from "./accents.js";
import { anchorTop, focusKey, go, here, respell, view } from "./address.js";
import { abandonRequests, get } from "./api.js";
import { changesView } from "./changes.js";
import { comparisonView } from "./comparison.js";
import { corpusView } from "./corpus.js";
import { startDeciding } from "./deciding.js";
import { lookAgain, settled } from "./decisions.js";
import { arrivals, byId, fill, loading, menu, searchBox, targetOf } from "./dom.js";
import { editorView } from "./editor.js";
import { editsSettled, startEdits } from "./edits.js";
import { failureView, missingView } from "./failure.js";
import { offerFilters, showConditions } from "./filters.js";
import { homeView } from "./home.js";
import { resumeKeys, startKeys } from "./keys.js";
import { keywordsView } from "./keywords.js";
import { linesView } from "./lines.js";
import { listView } from "./lists.js";
import { passageView } from "./passage.js";
import { queueView } from "./queue.js";
import { reviewView } from "./review.js";
import { offerExamples, showSearch, startSearch } from "./search.js";
import { frequencyView } from "./trend.js";
import { wordView } from "./word.js";

/** @type {Record<string, (corpus: Api.Corpus) => Page.View | Promise<Page.View>>} */
const VIEWS = {
  "/": homeView,
  "/word": wordView,
  "/entry": editorView,
  "/frequency": frequencyView,
  "/compare": comparisonView,
  "/lines": linesView,
  "/passage": passageView,
  "/corpus": corpusView,
  "/list": listView,
  "/keywords": keywordsView,
  "/changes": changesView,
  "/queue": queueView,
  "/review": reviewView,
};
const main = byId("view");
let latest = 0;

function showFrame() {
  document.body.dataset.view = location.pathname;
  for (const link of document.querySelectorAll("header.top a")) link.setAttribute("href", view(link.getAttribute("data-path") ?? "/"));
  showConditions();
  showSearch();
}

/** @param {Api.Corpus} corpus */
function offerThesauri({ thesauri, thesaurus_name: chosen }) {
  const names = thesauri.map((name) => [name, `Thesaurus: ${name}`]);
  fill(byId("thesauri"), thesauri.length > 1 && menu("Thesaurus", names, chosen, (name) => go(here({ name, sense: null }))));
}

function restorePlace() {
  const { scroll = 0, focus, anchor } = history.state ?? {};
  const left = focus ? [...main.querySelectorAll("a, [data-place]")].find((each) => focusKey(each) === focus) : null;
  (left instanceof HTMLElement ? left : location.pathname === "/" ? searchBox() : main).focus({ preventScroll: true });
  scrollTo(0, scroll);
  const top = anchorTop();
  if (top != null) scrollBy(0, top - (anchor ?? Math.min(top, innerHeight / 3)));
}

async function compose() {
  await Promise.all([settled(), editsSettled()]);
  const corpus = await get("corpus");
  for (const offer of [offerFilters, offerExamples, offerThesauri]) offer(corpus);
  await respellAddress();
  arrivals.length = 0;
  const page = await (VIEWS[location.pathname] ?? missingView)(corpus);
  if (history.state?.scroll) await Promise.all(arrivals); // a place is found again only in the whole view
  return page;
}

async function show() {
  const turn = ++latest;
  abandonRequests();
  respell([]);
  main.setAttribute("aria-busy", "true");
  showFrame();
  // A quick answer replaces the old view with no flash between.
  const waiting = setTimeout(() => turn === latest && !history.state && fill(main, loading("Reading the corpus")), 250);
  const page = await compose().catch(failureView);
  clearTimeout(waiting);
  if (turn !== latest) return;
  document.title = `${page.title} · wordkin`;
  fill(main, page.content).removeAttribute("aria-busy");
  lookAgain();
  if (!byId("search").contains(document.activeElement)) restorePlace();
  resumeKeys();
}

document.addEventListener("click", (event) => {
  const link = targetOf(event).closest("a");
  if (!link?.href || event.defaultPrevented || link.hasAttribute("download") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href, { stay: link.hasAttribute("data-stay") });
});
startEdits();
addEventListener("popstate", show);
history.scrollRestoration = "manual";
startSearch();
startAccents();
startKeys();
startDeciding();
show();
