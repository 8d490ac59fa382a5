import { here, parameters } from "./api.js";
import { h, number } from "./dom.js";

export const currentOffset = () => Math.max(0, Math.floor(Number(parameters().get("offset"))) || 0);

export function pager(offset, size, total) {
  if (total <= size && !offset) return null;
  const step = (label, key, to, open) =>
    open ? h("a", { href: here({ offset: to || null }), "data-key": key }, label, h("kbd", null, key)) : h("span");
  const last = Math.max(0, Math.ceil(total / size) - 1) * size;
  return h(
    "nav.pager", { "aria-label": "Pages" },
    step("Previous", "p", Math.min(last, Math.max(0, offset - size)), offset > 0),
    h("span", null, offset < total ? `Page ${number(Math.floor(offset / size) + 1)} of ${number(last / size + 1)}` : "Past the last page"),
    step("Next", "n", offset + size, offset + size < total),
  );
}
