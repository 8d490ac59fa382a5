// Rows of `frequencies --by`: how a field is grouped, and the groups as columns or as a table.

import { change, parameter, view, whole } from "./address.js";
import { counted, fill, h, menu, meter, number, rate, row, table } from "./dom.js";

/** @template Value @typedef {(group: Api.Group) => Value} Of */

const DOCUMENTS = { name: "id", type: "text", total: 0, range: null, parts: [] };
const BINS = [1, 2, 5, 10, 20, 25, 50];
const [USUAL_COLUMNS, MOST_COLUMNS, MOST_TICKS, MOST_PARTS] = [30, 300, 7, 30];
const TIME = /year|date|time|decade|period|jahr|année|año|anno/i;
const SPEAKER = /^(who|speaker(_?(id|name))?|party)$/i;

/** @param {Api.Field} field */
const breadth = ({ range }) => (range ? range[1] - range[0] : 0);

/** The sizes of bin that give a chart worth drawing, finest first. @param {Api.Field} field */
function binsOf(field) {
  const sizes = new Set(Array.from({ length: 7 }, (_, step) => BINS.map((size) => size * 100 ** step)).flat());
  return [...sizes].filter((size) => breadth(field) / size >= 2 && breadth(field) / size < MOST_COLUMNS);
}

/** Who speaks comes first, then the documents' own fields. @param {Api.Field} field */
const precedence = ({ name, parts }) => (SPEAKER.test(name) ? 0 : parts.length ? 2 : 1);
/** The fields that tell some text from other text. @param {Api.Corpus} corpus */
export const tellingFields = ({ fields }) => fields.filter(({ total }) => total > 1).sort((a, b) => precedence(a) - precedence(b));
/** Whether a corpus can be cut in two: by its documents, or by their speeches or sections. @param {Api.Corpus} corpus */
export const isDivisible = (corpus) => corpus.documents > 1 || tellingFields(corpus).some(({ parts }) => parts.length);

/** Time first, then a field that has a handful of values. @param {Api.Corpus} corpus */
export function usualField(corpus) {
  const fields = tellingFields(corpus);
  /** @param {Api.Field} field */
  const timed = (field) => binsOf(field).length && (TIME.test(field.name) || (field.type === "date" && !field.parts.length)); // not a speaker's birth
  /** @param {Api.Field} field */
  const grouping = (field) => (field.parts.length ? SPEAKER.test(field.name) || field.total <= MOST_PARTS : field.total <= corpus.documents / 2);
  return fields.find(timed) ?? fields.find(grouping) ?? DOCUMENTS;
}

/**
 * What the address asks for. A field with no axis shows its `top` groups.
 * @param {Api.Corpus} corpus
 * @param {number} top
 */
export function grouping(corpus, top) {
  const by = parameter("by") ?? usualField(corpus).name;
  const field = corpus.fields.find(({ name }) => name === by) ?? DOCUMENTS;
  const bins = binsOf(field);
  const bin = whole("bin") || bins.find((size) => breadth(field) / size < USUAL_COLUMNS) || 0;
  const fields = [...corpus.fields.map(({ name }) => [name, `by ${name}`]).filter(([name]) => name !== "id"), ["id", "by document"]];
  const sizes = bins.map((size) => [size, size > 1 ? `in ${number(size)}s` : "one by one"]);
  return {
    bin,
    asked: { by, bin: bin || null, top: bin ? null : top },
    fieldMenu: menu("Field to count by", fields, by, (chosen) => change({ by: chosen, bin: null })),
    binMenu: sizes.length > 1 && menu("Size of a group", sizes, bin, (chosen) => change({ bin: chosen })),
  };
}

/**
 * A second field, by which the address asks that the groups be split.
 * @param {Api.Corpus} corpus
 * @param {string} by
 */
export function splitting({ fields }, by) {
  const names = fields.filter(({ name, type, total }) => name !== by && type === "text" && total > 1 && total <= MOST_PARTS).map(({ name }) => name);
  const split = names.find((name) => name === parameter("and"));
  /** Each value of that field, with its groups. @param {Api.Group[]} groups @returns {[string, Api.Group[]][]} */
  function partsOf(groups) {
    if (!split) return [["", groups]];
    const values = [...new Set(groups.map((group) => group.values[1]))];
    return values.map((value) => [value, groups.filter((group) => group.values[1] === value).map((group) => ({ ...group, key: group.values[0] }))]);
  }
  const choices = [["", "and by nothing else"], ...names.map((name) => [name, `and by ${name}`])];
  return { split, partsOf, splitMenu: names.length > 0 && menu("Second field", choices, split ?? "", (and) => change({ and })) };
}

/** @param {Api.Group} group */
export const groupName = ({ key }) => h("bdi.key", { title: key }, key);
/** @param {Api.Group} group @param {Page.Values} [more] */
export const groupLines = (group, more) => view("/lines", { term: group.query ?? "*", where: group.where, ...more });

/** @param {number} highest */
function roundSteps(highest) {
  const power = 10 ** Math.floor(Math.log10(highest / 2));
  const step = [5, 2, 1].map((digit) => digit * power).find((size) => highest / size >= 2) ?? power;
  return Array.from({ length: Math.floor(highest / step) + 1 }, (_, place) => place * step);
}

/**
 * Each column stands at its own number or year, so a gap in the corpus is a gap in the chart.
 * @param {Api.Group[]} groups
 * @param {{ bin: number, highest: number, hint: string, all?: Api.Group[], value: Of<number>, describe: Of<string>, href: Of<string> }} chart
 */
export function columns(groups, { bin, value, highest, describe, href, hint, all = groups }) {
  /** @param {Api.Group} group */
  const start = (group) => group.start ?? 0;
  const [first, last] = [Math.min(...all.map(start)), Math.max(...all.map(start))];
  const slots = (last - first) / bin + 1;
  const every = [1, 2, 5, 10, 20, 50, 100].find((step) => slots / step <= MOST_TICKS) ?? slots;
  const readout = h("figcaption", null, hint);
  /** @param {number} height */
  const level = (height) => Math.min(1, height / highest);

  /** @param {Api.Group} group */
  function column(group) {
    const show = () => fill(readout, `${group.key}: ${describe(group)}.`);
    const place = { "--left": (start(group) - first) / bin / slots, "--width": 1 / slots, "--from": 0, "--to": level(value(group)) };
    const link = { href: href(group), "aria-label": `${group.key}: ${describe(group)}`, onmouseenter: show, onfocus: show };
    return h(
      group.count ? "a.bar.placed" : "span.bar.placed", group.count ? { ...place, ...link } : place,
      h("i"),
      group.interval && h("span.interval", { "--from": level(group.interval[0]), "--to": level(group.interval[1]) }),
      (start(group) / bin) % every === 0 && h("span.tick.major", null, String(group.start)),
    );
  }

  /** @param {number} height */
  const rule = (height) => h(height ? "span.rule" : "span.rule.base", { "--at": level(height) }, h("span", null, height.toLocaleString("en-US", { notation: "compact" })));
  return h("figure.chart", null, h("div.plot", null, roundSteps(highest).map(rule), groups.map(column)), readout);
}

/** @param {Api.Group} group */
const interval = (group) => group.interval?.map(rate).join(" to ");

/**
 * `all` are the rows whose charts share one scale. The wide interval of a tiny group may run off it.
 * @param {Api.Group[]} groups
 * @param {number} bin
 * @param {Page.Values} more
 * @param {Api.Group[]} all
 */
export function rateChart(groups, bin, more, all = groups) {
  const tallest = Math.max(...all.map((group) => group.per_million));
  return columns(groups, {
    bin,
    all,
    value: (group) => group.per_million,
    highest: Math.min(1.5 * tallest, Math.max(...all.map((group) => group.interval?.[1] ?? 0))) || 1,
    describe: (group) => `${counted(group.count, "line")} in ${counted(group.words, "word")}, ${rate(group.per_million)} per million (${interval(group)})`,
    href: (group) => groupLines(group, more),
    hint: "Per million words, with 95% intervals. Choose a bar to read its lines.",
  });
}

/** @param {{ by: string, rows: Api.Group[] }} groups @param {Page.Values} more @param {{ full?: boolean }} options */
export function rateTable({ by, rows }, more, { full = false } = {}) {
  const highest = Math.max(...rows.map((group) => group.per_million));
  /** @param {Api.Group} group */
  const cells = (group) =>
    row(
      groupName(group),
      [meter(group.per_million / highest), h("span.figure.wide", null, rate(group.per_million))],
      full && interval(group),
      group.count ? h("a", { href: groupLines(group, more) }, number(group.count)) : "0",
      full && `${number(group.documents)} of ${number(group.group_documents)}`,
      full && number(group.words),
    );
  const names = [by === "id" ? "Document" : by, "Per million", full && "95% interval", "Lines", full && "Documents", full && "Words"];
  return h(full ? "div.scrolling" : "div", null, table(names, rows.map(cells)));
}
