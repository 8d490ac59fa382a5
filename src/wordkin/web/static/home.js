import { view } from "./api.js";
import { counted, h, word } from "./dom.js";

const WAYS = [
  ["Look up", "a word, a phrase, or alternatives with a bar between them, to see which words are used like it and which stand near it."],
  ["Compare", "it with a neighbor: the contexts they share, those that set them apart, and how they attract each other."],
  ["Read", "the corpus lines behind any count or bar. Accept the true synonyms as you go, and export them."],
];

export async function homeView(corpus) {
  const size = [counted(corpus.documents, "document"), counted(corpus.words, "word"), counted(corpus.terms, "distinct term")];
  const starters = corpus.starters.map((term) => h("a", { href: view("/word", { term }) }, word(term)));
  const content = h(
    "section.intro", null,
    h("h1", null, word(corpus.name)),
    h("p.lead", null, size.join(" · ")),
    h("p", null, starters.length ? "Type a word in the search box, or start from one of these." : "Type a word in the search box."),
    h("p.words", null, starters),
    h("div.ways", null, WAYS.map(([verb, rest]) => h("p", null, h("strong", null, verb), " ", rest))),
  );
  return { title: corpus.name, content };
}
