import { here } from "./address.js";
import { h, number } from "./dom.js";

/**
 * `previous` and `next` are changes to the address, or null at an end.
 * @param {Page.Values | false} previous
 * @param {Page.Content} label
 * @param {Page.Values | false} next
 */
export function steps(previous, label, next) {
  if (!previous && !next) return null;
  /** @param {string} text @param {string} key @param {string} sign @param {Page.Values | false} changes */
  const step = (text, key, sign, changes) =>
    changes ? h("a", { href: here({ open: null, ...changes }), "data-key": key }, text, h("kbd", { "aria-hidden": "true" }, sign)) : h("span");
  return h("nav.pager", { "aria-label": "Pages" }, step("Previous", "p", "←", previous), h("span", null, label), step("Next", "n", "→", next));
}

/** @param {number} offset @param {number} size @param {number} total */
export function pager(offset, size, total) {
  const last = Math.max(0, Math.ceil(total / size) - 1) * size;
  return steps(
    offset > 0 && { offset: Math.min(last, Math.max(0, offset - size)) || null },
    offset < total ? `Page ${number(Math.floor(offset / size) + 1)} of ${number(last / size + 1)}` : "Past the last page",
    offset + size < total && { offset: offset + size },
  );
}
