// Concordance lines: sorted, sampled, and opened into their passages.

import { change, conditions, documentsOfLines, go, here, parameter, parameters, repeated, view, whole } from "./address.js";
import { csv, get } from "./api.js";
import { span } from "./chart.js";
import { checkbox, counted, csvLink, direction, fill, h, heading, lead, menu, note, number, pending, relationName, senseTag, sizeOf, targetOf, title, warnings, word } from "./dom.js";
import { inWords } from "./filters.js";
import { tellingFields } from "./groups.js";
import { pager } from "./paging.js";
import { passage, placeOf, widthFor } from "./passage.js";
import { termForm, termTabs } from "./search.js";

const KEYS = /** @type {const} */ (["term", "pos", "unit", "near", "near_pos", "distance", "window", "relation", "matched", "sense", "rest", "within", "sort", "seed", "context"]);
const ORDERS = { "": "In corpus order", left: "By the words before", right: "By the words after", match: "By the match", good: "Best examples first", random: "A random sample" };
const CONTEXTS = { "": "Ten words a side", sentence: "Whole sentences", paragraph: "Whole paragraphs" };
const [PAGE, WIDTH, WINDOW, PASSAGE_WIDTH] = [25, 10, 5, 100];
const MOST_CSV_ROWS = 10000;
const USUAL_COLUMNS = 3;
const WITHOUT_NEAR = { near: null, near_pos: null, distance: null, window: null, relation: null, offset: null, open: null };
const NO_COLUMNS = "-";

/** @param {Page.Content} term @param {Page.Content} near @param {Api.LineSettings} settings */
function subject(term, near, { distance, left, relation }) {
  /** @param {Page.Content} first @param {Page.Content} how @param {Page.Content} second */
  const joined = (first, how, second) => [first, h("span.and", null, " ", how, " "), second];
  if (relation && /^[+-]\d+$/.test(relation)) return joined(near, span(Number(relation), Number(relation)), term);
  if (relation) return joined(term, ["→ ", relationName(relation), " →"], near);
  if (distance) return joined(near, span(...distance), term);
  return near ? joined(near, left ? `within ${counted(left, "word")} of` : "near", term) : term;
}

/** @param {Api.Line} line */
export function lineText(line) {
  const marked = line.near && [line.near[0], h("mark", null, line.near[1]), line.near[2]];
  return [
    h("span.left", null, (line.distance ?? 0) < 0 ? marked : line.left),
    h("strong.match", null, line.match),
    h("span.right", null, (line.distance ?? 0) > 0 ? marked : line.right),
  ];
}

/**
 * Whole sentences, each with a link to its passage.
 * @param {Api.Line[]} lines
 * @param {(line: Api.Line, place: number) => Page.Content} [tools]
 */
export function quotations(lines, tools) {
  /** @param {Api.Line} line */
  const source = (line) => h("a.quiet", { href: view("/passage", placeOf(line)) }, h("bdi", null, line.place));
  /** @param {Api.Line} line @param {number} place */
  const item = (line, place) => h("li", null, h("span.line", { dir: direction(line.left + line.match + line.right) }, lineText(line)), " ", source(line), tools?.(line, place));
  return h("ul.quotations", null, lines.map(item));
}

/**
 * The button that cites a line, and a function that opens or closes its passage in `opened`.
 * @param {Api.Line} line
 * @param {Element} opened
 * @returns {[HTMLButtonElement, (open: boolean) => unknown]}
 */
export function passageOpener(line, opened) {
  const source = h("button.source", { type: "button", "aria-expanded": "false", title: line.place }, h("bdi", null, line.place), line.near_document && h("bdi", null, ` ‖ ${line.near_place}`));

  /** @param {boolean} open */
  function setOpen(open) {
    source.setAttribute("aria-expanded", String(open));
    if (!open) return fill(opened);
    const place = placeOf(line);
    const more = h("a", { href: view("/passage", place) }, "Read on");
    const width = widthFor(place.distance, PASSAGE_WIDTH);
    const asked = get("passage", { position: line.position, width });
    pending(opened, "Reading the passage", asked.then((found) => [passage(found, place, width), h("p", null, more)]));
  }

  return [source, setOpen];
}

/** @param {Api.Line} line @param {number} place @param {string} dir @param {string[]} columns */
function lineItem(line, place, dir, columns) {
  const [opened, key] = [h("div.opened"), String(whole("offset") + place + 1)];
  const [source, setOpen] = passageOpener(line, opened);

  /** @param {Event} event */
  function onclick(event) {
    if (opened.contains(targetOf(event)) || getSelection()?.isCollapsed === false) return; // the reader is copying text
    const [open, others] = [!opened.firstChild, repeated("open").filter((other) => other !== key)];
    history.replaceState(history.state, "", here({ open: open ? [...others, key] : others }));
    setOpen(open);
  }

  if (repeated("open").includes(key)) setOpen(true);
  const fields = columns.map((name) => h("bdi.field", { title: `${name}: ${line.fields[name]}` }, line.fields[name]));
  return h("li", { "data-row": true, onclick }, h("div.line", { dir }, lineText(line)), source, fields, opened);
}

/** @param {Api.Corpus} corpus */
function chosenColumns(corpus) {
  const chosen = repeated("fields");
  return chosen.length ? chosen.filter((name) => name !== NO_COLUMNS) : tellingFields(corpus).slice(0, USUAL_COLUMNS).map(({ name }) => name);
}

/** A box that narrows lines to those with a term nearby, or the chip that removes it. @param {Page.Values} [more] */
export function nearControl(more) {
  const near = parameter("near");
  if (!near) return termForm("With a term nearby", "With … nearby", (typed) => go(here({ ...WITHOUT_NEAR, ...more, near: typed })));
  return h("ul.chips", null, h("li", null, h("a", { href: here(WITHOUT_NEAR), "aria-label": "Remove the term nearby" }, "with ", word(near), " ×")));
}

/** @param {Api.Corpus} corpus @param {string[]} columns */
function toolbar(corpus, columns) {
  const names = corpus.fields.map(({ name }) => name);
  /** @param {Page.Values} changes */
  const reorder = (changes) => change({ seed: null, offset: null, open: null, ...changes });
  /** @param {string} name */
  const column = (name) =>
    checkbox(name, columns.includes(name), (wanted) => {
      const fields = names.filter((other) => (other === name ? wanted : columns.includes(other)));
      change({ fields: fields.length ? fields : NO_COLUMNS });
    });
  const orders = [...Object.entries(ORDERS), ...names.filter((name) => !(name in ORDERS)).map((name) => [name, `By ${name}`])];
  return h(
    "div.toolbar", null,
    menu("Order", orders, parameter("sort") ?? "", (sort) => reorder({ sort })),
    parameter("sort") === "random" && h("button", { type: "button", "data-place": "sample", onclick: () => reorder({ seed: whole("seed") + 1 }) }, "Another sample"),
    menu("Context", CONTEXTS, parameter("context") ?? "", (context) => change({ context })),
    (parameter("near") || !parameter("relation")) && nearControl({ window: WINDOW }),
    names.length > 0 && h("div.choices", { role: "group", "aria-label": "Columns" }, h("span", null, "Columns"), names.map(column)),
  );
}

/** @param {Api.Scope} scope */
function scopeLine(scope) {
  if (parameter("rest")) return lead("All the text outside the filters: ", sizeOf(scope));
  const resting = parameter("among") && conditions().some((condition) => !scope.where.includes(condition));
  if (!scope.where.length && !resting) return null;
  return lead(
    scope.where.length ? `Where ${inWords(scope.where)}: ` : "The whole corpus: ",
    sizeOf(scope),
    resting && [". The count that led here was not filtered. ", h("a", { href: here({ among: null, offset: null, open: null }) }, "Apply the filters")],
  );
}

/** @param {Api.Corpus} corpus */
export async function linesView(corpus) {
  const [offset, columns] = [whole("offset"), chosenColumns(corpus)];
  const asked = { ...parameters(...KEYS), where: documentsOfLines(), fields: columns, width: parameter("context") ? null : WIDTH };
  const result = await get("concordance", { ...asked, offset, top: PAGE });
  const { term, near, total, lines } = result;
  /** @param {string} text @param {string | null} typed @param {Api.Tag} pos @param {string} side @param {string | null} [sense] */
  const name = (text, typed, pos, side, sense) => h(`a.${side}`, { href: view("/word", { term: typed, pos, sense }) }, word(text), senseTag(sense));
  const dir = direction(lines.map((line) => line.left + line.match + line.right).join());
  const range = lines.length ? `${number(offset + 1)}–${number(offset + lines.length)} of ` : "";
  const farApart = lines.some((line) => Math.abs(line.distance ?? 0) > WINDOW); // a clipped line might hide the second term
  const capped = total > MOST_CSV_ROWS;
  const download = csv("concordance", { ...asked, top: MOST_CSV_ROWS, offset: capped ? offset : null });
  const content = [
    title(
      subject(name(term, asked.term, asked.pos, "first", asked.sense), near && name(near, asked.near, asked.near_pos, "second"), result.provenance.settings),
      scopeLine(result.scope),
      termTabs(asked),
      warnings(result.warnings),
    ),
    h(
      "section", null,
      heading(range + counted(total, "line"), total > 0 && csvLink(download, capped ? `CSV of ${number(MOST_CSV_ROWS)} from here` : "CSV")),
      total ? toolbar(corpus, columns) : note("There is no such line. Remove a filter, or go back and choose another count."),
      h(asked.context || farApart ? "ol.lines" : "ol.lines.aligned.clipped", { "--sources": columns.length + 1 }, lines.map((line, place) => lineItem(line, place, dir, columns))),
      pager(offset, PAGE, total),
    ),
  ];
  return { title: `Lines of ${term}`, content };
}
