// The lines in the editor. A batch stays in place while it is sorted, so that no key lands on another line.

import { here, parameter, whole } from "./address.js";
import { controlOf, counted, direction, fill, h, note, submitting, targetOf } from "./dom.js";
import { editsSettled } from "./edits.js";
import { keyOf } from "./keys.js";
import { lineText, passageOpener } from "./lines.js";
import { steps } from "./paging.js";

const KEYS = [["↓", "enter the list"], ["1–9", "move to a sense"], ["y", "yes, it is right"], ["n", "new sense"], ["p", "pin as an example"], ["u", "undo"], ["↵", "passage"]];

/** @typedef {Api.SenseLine & { element: HTMLElement, buttons: HTMLElement, saving: number }} Row */

export class LineSorter {
  element = h("div.sorter", { tabindex: -1, onkeydown: (event) => this.#onKey(event) && event.preventDefault() });
  /** @type {Row[]} */
  #rows = [];
  #more = h("button", { type: "button", onclick: () => this.#nextBatch() }, "More lines");

  /** @param {import("./editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /** @param {Api.SenseLines} batch */
  show({ lines, total, offset }) {
    this.#rows = lines.map((each) => {
      const [buttons, opened] = [h("span.sense-buttons", { role: "group", "aria-label": "Sense" }), h("div.opened")];
      const [source, setOpen] = passageOpener(each.line, opened);
      source.onclick = () => setOpen(!opened.firstChild);
      const text = h("div.line", { dir: direction(each.line.left + each.line.right) }, lineText(each.line));
      return { ...each, buttons, saving: 0, element: h("li", { "data-row": true }, text, h("div.line-tools", null, source, buttons), opened) };
    });
    // Labelled lines stay where they are, and so have pages. The others are drawn anew.
    const paged = parameter("labelled") === "true";
    const end = offset + lines.length;
    fill(
      this.element,
      lines.length ? h("ol", null, this.#rows.map((row) => row.element)) : note(paged ? "You have labelled no such line yet." : "No such line is left to label."),
      paged
        ? steps(offset > 0 && { offset: null }, counted(total, "line"), end < total && { offset: end })
        : lines.length < total && h("p.more", null, this.#more),
      h("div.dock.floating", null, h("p.keys", null, KEYS.map(([key, action]) => h("span", null, h("kbd", null, key), action)))),
    );
    this.paint();
  }

  // Lines that were passed over are not offered again at once.
  async #nextBatch() {
    await editsSettled();
    if (!this.element.isConnected) return;
    const passed = this.#rows.filter((row) => !row.labelled).length;
    history.replaceState(history.state, "", here({ offset: whole("offset") + passed || null }));
    this.show(await this.editor.nextLines());
    this.focus();
  }

  /** @param {number} [position] */
  focus(position) {
    controlOf((this.#rows.find((row) => row.line.position === position) ?? this.#rows[0])?.element)?.focus();
  }

  /** @param {number} position */
  unpinned(position) {
    for (const row of this.#rows) if (row.line.position === position) row.pinned = false;
  }

  // A button fills only once its label is on disk. A dashed one is the machine's guess.
  paint() {
    for (const row of this.#rows) {
      const sense = (/** @type {unknown} */ _, /** @type {number} */ place) => {
        const own = row.sense === place + 1;
        const attributes = { type: "button", tabindex: -1, "aria-pressed": String(own && row.labelled), onclick: () => this.#label(row, "move", place) };
        return h(own && !row.labelled ? "button.guess" : "button", attributes, h("b", null, String(place + 1)), h("bdi", null, this.editor.label(place)));
      };
      const pin = { type: "button", tabindex: -1, "aria-label": "Pin as an example", title: "Pin as an example (p)", "aria-pressed": String(row.pinned), onclick: () => this.#pin(row) };
      row.element.classList.toggle("saving", row.saving > 0);
      if (row.buttons.querySelector("form")) continue;
      fill(row.buttons, this.editor.cards.map(sense), h("button", { type: "button", tabindex: -1, "aria-label": "New sense", title: "New sense (n)", onclick: () => this.#askName(row) }, "+"), h("button.pin", pin, "★"));
    }
  }

  /**
   * @param {Row} row
   * @param {"move" | "pin" | "unpin"} action
   * @param {number | string | null} target A sense's place, a new sense's name, or null for the line's own sense.
   */
  async #label(row, action, target) {
    const { editor } = this;
    const { position, match } = row.line;
    const place = () => (typeof target === "string" ? editor.names.findIndex((name) => name.toLowerCase() === target.toLowerCase()) : (target ?? row.sense - 1));
    const label = action === "move" ? `move a line of ${match} to ${typeof target === "string" ? target : editor.label(place())}` : `${action} a line of ${match}`;
    const onSaved = () => Object.assign(row, { sense: place() + 1, labelled: true, pinned: action === "move" ? row.pinned : action === "pin" });
    row.saving++;
    controlOf(row.element)?.focus({ preventScroll: true });
    this.paint();
    await editor.save(`line ${position}`, label, () => ({ action, position, sense: typeof target === "string" ? target : editor.reference(place()) }), { position, onSaved });
    row.saving--;
    this.paint();
  }

  /** @param {Row} row */
  #pin = (row) => this.#label(row, row.pinned ? "unpin" : "pin", null);

  /** @param {Row} row */
  #askName(row) {
    const box = h("input", { type: "text", dir: "auto", maxlength: 100, required: true, pattern: ".*\\D.*", title: "A name, not a number", "aria-label": "Name of the new sense", placeholder: "Name of the new sense" });
    const close = () => {
      fill(row.buttons);
      this.paint();
      controlOf(row.element)?.focus();
    };
    const onsubmit = submitting(() => {
      close();
      this.#label(row, "move", box.value.trim().replace(/\s+/g, " "));
      this.#moveOn(row);
    });
    box.onkeydown = (event) => (event.key === "Escape" ? close() : undefined);
    fill(row.buttons, h("form", { onsubmit }, box, h("button.primary", null, "Add"), h("button", { type: "button", onclick: close }, "Cancel")));
    box.focus();
  }

  /** @param {Row} row */
  #moveOn(row) {
    const next = this.#rows[this.#rows.indexOf(row) + 1];
    if (next) return controlOf(next.element)?.focus();
    this.element.focus({ preventScroll: true }); // so that the next key cannot overwrite the last line
    if (this.#more.isConnected) this.#nextBatch();
  }

  /** Runs a key's command, and returns whether it has one. @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || targetOf(event).closest("form, .opened, .pager")) return false;
    const key = /^(Digit|Numpad)\d$/.test(event.code) ? event.code.slice(-1) : keyOf(event);
    if (!/^[1-9ynpu]$/.test(key)) return false;
    const row = this.#rows.find(({ element }) => element.contains(targetOf(event)));
    if (event.repeat) return true;
    if (key === "u") this.editor.undo();
    else if (row && key === "n") this.#askName(row);
    else if (row && key === "p") this.#pin(row);
    else if (row && (key === "y" || Number(key) <= this.editor.cards.length)) {
      this.#label(row, "move", key === "y" ? null : Number(key) - 1);
      this.#moveOn(row);
    }
    return true;
  }
}
