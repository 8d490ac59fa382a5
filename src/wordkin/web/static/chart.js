// Pairs seen over pairs expected, by distance. Each bar is a link to its lines.

import { view } from "./address.js";
import { counted, fill, h, note, number, rounded, word } from "./dom.js";

const FARTHEST = 1000;
const FEW_PAIRS = 5;
const MAJOR_TICKS = [1, 10, 100, 1000];

/** @param {Api.Bin} bin */
const reach = (bin) => Math.max(Math.abs(bin.low), Math.abs(bin.high));
/** @param {Api.Bin} bin */
const height = (bin) => Math.log10(bin.observed / Math.max(bin.expected, 1e-6));
/** @param {number} distance */
const short = (distance) => (distance < 1000 ? String(distance) : `${distance / 1000}k`);

/** @param {number} low @param {number} high */
export function span(low, high) {
  const [near, far] = [Math.abs(low), Math.abs(high)].sort((a, b) => a - b);
  if (low < 0 && high > 0) return `from ${number(-low)} before to ${counted(high, "word")} after`;
  return `${near < far ? `${number(near)} to ` : ""}${counted(far, "word")} ${low < 0 ? "before" : "after"}`;
}

/** @param {Api.Affinity} result @param {Page.Values} lines */
export function chart({ first, second, bins }, lines) {
  const shown = bins.filter((bin) => reach(bin) <= FARTHEST);
  const heights = shown.filter((bin) => bin.observed).map(height);
  if (!heights.length) return note(`They are never within ${number(FARTHEST)} words of each other.`);
  const [bottom, top] = [Math.min(-0.3, ...heights), Math.max(1, ...heights) * 1.05];
  /** @param {number} value */
  const level = (value) => (value - bottom) / (top - bottom);
  const readout = h("figcaption", null, "Choose a bar to read its lines. A pale bar has under five pairs.");

  /** @param {Api.Bin} bin */
  function bar(bin) {
    const tick = h(MAJOR_TICKS.includes(reach(bin)) ? "span.tick.major" : "span.tick", null, short(reach(bin)));
    if (!bin.observed) return h("span.bar", null, tick);
    const value = height(bin);
    const facts = `${counted(bin.observed, "pair")}, ${rounded(10 ** value)} times the ${rounded(bin.expected)} expected`;
    const describe = () => fill(readout, word(second), ` ${span(bin.low, bin.high)} `, word(first), `: ${facts}.`);
    const attributes = {
      href: view("/lines", { ...lines, distance: `${bin.low}..${bin.high}` }),
      "aria-label": `${span(bin.low, bin.high)}: ${facts}`,
      "--from": level(Math.min(0, value)),
      "--to": level(Math.max(0, value)),
      onmouseenter: describe,
      onfocus: describe,
    };
    return h(`a.bar${bin.observed < FEW_PAIRS ? ".few" : ""}${value < 0 ? ".under" : ""}`, attributes, h("i"), tick);
  }

  const rules = [];
  for (let power = Math.ceil(bottom); power <= top; power++) {
    const label = power ? `${number(10 ** power)}×` : "expected";
    rules.push(h(power ? "span.rule" : "span.rule.base", { "--at": level(power) }, h("span", null, label)));
  }
  /** @param {number} sign */
  const side = (sign) => h("div.side", null, shown.filter((bin) => bin.low * sign > 0).map(bar));
  const both = shown.some((bin) => bin.low < 0);
  /** @param {string} order */
  const caption = (order) => h("span", null, h("span.second", null, word(second)), ` ${order} `, h("span.first", null, word(first)));
  return h(
    "figure.chart", null,
    h("div.plot", null, rules, both && side(-1), side(1)),
    h("div.axis", null, both && caption("before"), h("span.unit", null, "distance in words"), caption("after")),
    readout,
  );
}
