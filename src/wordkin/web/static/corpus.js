// The corpus as a whole: its fields, and the sizes of their groups.

import { conditions, here, parameters, repeated, view, whole } from "./address.js";
import { csv, get, getGroups } from "./api.js";
import { counted, csvLink, h, heading, lead, meter, note, number, pending, percent, row, showMore, sizeOf, table, tabs, title, warnings, word } from "./dom.js";
import { columns, grouping, groupLines, groupName } from "./groups.js";

const [FEW, MANY, MOST_CSV_ROWS] = [50, 1000, 10000];
const TABS = [["Fields", "/corpus"], ["Words and phrases", "/list"], ["Keywords", "/keywords"], ["Changes", "/changes"]];

/**
 * `scope` is that of the view's result, where it has one.
 * @param {Api.Corpus} corpus
 * @param {Api.Scope} [scope]
 */
export function corpusTitle(corpus, scope) {
  const size = scope?.where.length ? `The chosen part: ${sizeOf(scope)}, ${percent(scope.words / corpus.words)} of the corpus` : sizeOf(corpus);
  return title(word(corpus.name), lead(size), tabs("Corpus", TABS.map(([text, path]) => [text, view(path, { against: repeated("against"), ...parameters("reference_list") }), location.pathname === path])));
}

/** @param {Api.Corpus} corpus @param {string} by */
function fieldsSection({ fields, documents }, by) {
  /** @param {string} name @param {string} text */
  const link = (name, text) => h("a", { href: here({ by: name, bin: null, top: null }), "aria-current": name === by && "true" }, h("bdi", null, text));
  const rows = fields.map(({ name, type, total, parts }) => row([link(name, name), parts.length > 0 && h("bdi.tag", null, `of ${parts.map((part) => `<${part}>`).join(", ")}`)], type, number(total)));
  return h(
    "section.fields", null,
    heading("Fields"),
    table(["Field", "Type", "Values"], [...rows, row(link("id", "document"), "text", number(documents))]),
    !fields.length && note("These documents have no metadata. Give some with ", h("code", null, "wordkin build --metadata"), " to filter and compare them."),
  );
}

/** @param {number} total */
function duplicatesSection(total) {
  /** @param {string} id @param {number} words */
  const named = (id, words) => [h("bdi", null, id), h("span.quiet", null, ` ${counted(words, "word")}`)];
  /** @param {Api.Duplicate} each */
  const cells = (each) => row([named(each.document, each.words), h("br"), h("span.quiet", null, "repeats "), named(each.original, each.original_words)], each.identical ? "identical" : percent(each.shared));
  const content = get("duplicates").then(({ duplicates }) => [table(["Document", "Shared"], duplicates.map(cells)), duplicates.length < total && note(`The ${duplicates.length} longest.`)]);
  return h(
    "section.duplicates", null,
    heading(counted(total, "near-duplicate document"), csvLink(csv("duplicates", { top: MOST_CSV_ROWS }))),
    note("Their words count twice. Take one of each pair out with ", h("code", null, "wordkin remove"), "."),
    pending(h("div"), "Reading", content),
  );
}

/** @param {Api.Group} group */
const listOf = (group) => view("/list", { where: group.where });

/** @param {Api.Group[]} rows @param {number} bin */
function sizesChart(rows, bin) {
  return columns(rows, {
    bin,
    value: (group) => group.words,
    highest: Math.max(1, ...rows.map((group) => group.words)),
    describe: (group) => sizeOf(group),
    href: listOf,
    hint: "Words in each group. Choose a bar to list them.",
  });
}

/** @param {Api.Corpus} corpus */
export async function corpusView(corpus) {
  const { asked, bin, binMenu } = grouping(corpus, whole("top") || FEW);
  const query = { where: conditions(), ...asked };
  const { by, rows, scope, warnings: doubts } = await getGroups(query);
  const largest = Math.max(...rows.map((group) => group.words));
  /** @param {Api.Group} group */
  const cells = (group) =>
    row(
      h("a", { href: listOf(group) }, groupName(group)),
      by !== "id" && number(group.documents),
      h("a", { href: groupLines(group) }, number(group.words)),
      [meter(group.words / largest), h("span.figure.wide", null, percent(group.words / scope.words))],
      h("a.quiet", { href: view("/keywords", { where: group.where }) }, "keywords"),
    );
  const cut = rows.length === asked.top;
  const sizes = h(
    "section.sizes", null,
    heading(by === "id" ? "Size of each document" : ["Size by ", h("bdi", null, by)], binMenu, csvLink(csv("frequencies", query))),
    warnings(doubts),
    bin > 0 && sizesChart(rows, bin),
    table([by === "id" ? "Document" : by, by !== "id" && "Documents", "Words", "Share", "Compare"], rows.map(cells)),
    cut && note(`The ${counted(rows.length, "largest group")}.`),
    cut && rows.length < MANY && showMore(here({ top: MANY })),
  );
  return { title: "Fields", content: [corpusTitle(corpus, scope), h("div.columns.aside", null, h("div", null, fieldsSection(corpus, by), corpus.duplicate_count > 0 && duplicatesSection(corpus.duplicate_count)), sizes)] };
}
