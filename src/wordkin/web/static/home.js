import { conditions, view } from "./address.js";
import { counted, h, lead, sizeOf, word } from "./dom.js";
import { termExamples } from "./search.js";

const WAYS = [
  ["/corpus", "The corpus", "Its fields and their sizes, and lists of its words and phrases."],
  ["/keywords", "Two parts compared", "Which words are typical of each, and which are used differently."],
  ["/queue", "Review synonyms", "Accept or reject the neighbors of your headwords, and export them."],
];

/** @param {Api.Corpus} corpus */
export async function homeView(corpus) {
  /** @param {string} term @param {Page.Content} text */
  const link = (term, text = word(term)) => h("a", { href: view("/word", { term }) }, text);
  /** @param {{ text: string, meaning: string }} example */
  const example = ({ text, meaning }) => [h("dt", null, link(text, h("code", null, text))), h("dd", null, meaning)];
  /** @param {string[]} way */
  const way = ([path, name, text]) => h("p", null, h("a", { href: view(path) }, name), h("br"), text);
  const content = h(
    "section.intro", null,
    h("h1", null, word(corpus.name)),
    lead(conditions().length > 0 && "The whole corpus, without the filters: ", sizeOf(corpus), ` · ${counted(corpus.terms, "distinct term")}`),
    h("p", null, corpus.starters.length ? "Type a word in the search box, or start from one of these." : "Type a word in the search box."),
    h("p.words", null, corpus.starters.map((term) => link(term))),
    h("dl.examples", { "aria-label": "Other kinds of search" }, termExamples(corpus).map(example)),
    h("div.ways", null, WAYS.map(way)),
  );
  return { title: corpus.name, content };
}
