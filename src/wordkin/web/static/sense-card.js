// One sense in the editor: its name and definition, its size, its words and its examples.

import { view } from "./address.js";
import { counted, fill, h, meter, percent, select } from "./dom.js";
import { quotations } from "./lines.js";
import { senseWords } from "./senses.js";

export class SenseCard {
  /** What a drafted sense is called until it has a name. @type {string | undefined} */
  suggestion;
  #name = h("input", { type: "text", dir: "auto", maxlength: 100, autocomplete: "off" });
  #definition = h("textarea", { dir: "auto", rows: 1, maxlength: 5000, placeholder: "Definition" });
  #details = h("div");
  #size = h("span");
  #merge = h("span");
  #labelled = 0;
  #described = false;
  /** The name that the box was last given. Any other text there is the user's, and stays. */
  #shownName = "";

  /** @param {import("./editor.js").Editor} editor @param {number} place */
  constructor(editor, place) {
    this.editor = editor;
    this.place = place;
    const sense = () => editor.reference(place);
    this.#name.ariaLabel = `Name of sense ${place + 1}`;
    this.#definition.ariaLabel = `Definition of sense ${place + 1}`;
    this.#name.onchange = () => {
      const text = this.#name.value.trim();
      if (text) editor.save(`name ${place}`, `name sense ${place + 1} “${text}”`, () => ({ action: "name", sense: sense(), text }));
      else this.#name.value = this.#shownName;
    };
    this.#definition.onchange = () => {
      const text = this.#definition.value;
      editor.save(`define ${place}`, `define ${editor.label(place)} as “${text}”`, () => ({ action: "define", sense: sense(), text }));
    };
    this.#definition.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      this.#definition.blur();
    };
    const split = () => editor.restructure(`split ${editor.label(place)}`, () => ({ action: "split", sense: sense() }));
    this.element = h(
      "li", null,
      h("span.numeral", null, String(place + 1)),
      this.#name,
      this.#definition,
      this.#details,
      h("p.share", null, this.#size, this.#merge, h("button", { type: "button", onclick: split }, "Split")),
    );
  }

  /** @param {Api.Sense} sense */
  describe(sense) {
    const { editor, place } = this;
    this.suggestion = sense.name ?? sense.neighbors[0]?.term;
    this.#labelled = sense.labelled;
    if (!this.#described && !this.#definition.value) this.#definition.value = sense.definition ?? "";
    this.#described = true;
    /** @param {Api.Line} line */
    const unpin = ({ position }) => editor.save(`line ${position}`, "unpin an example", () => ({ action: "unpin", sense: editor.reference(place), position }), { onSaved: () => editor.sorter.unpinned(position) });
    const examples = quotations(sense.examples, (line, number) =>
      number < sense.pinned && h("button.pin", { type: "button", "aria-pressed": "true", "aria-label": "Unpin", title: "Unpin", onclick: () => unpin(line) }, "★"));
    fill(this.#details, senseWords(editor.entry, sense, editor.reference(place)), examples);
  }

  paint() {
    const { editor, place } = this;
    const [name, count] = [editor.names[place] ?? "", editor.counts[place] ?? 0];
    if (this.#name.value.trim() === name || (this.#name.value === this.#shownName && document.activeElement !== this.#name)) {
      if (document.activeElement !== this.#name) this.#name.value = name;
      this.#shownName = name;
    }
    this.#name.placeholder = `Name, such as “${editor.label(place)}”`;
    const share = count / (editor.counts.reduce((sum, each) => sum + each, 0) || 1);
    const lines = h("a", { href: view("/lines", { ...editor.entry, sense: editor.reference(place), where: null }) }, counted(count, "line"));
    fill(this.#size, meter(share), `${percent(share)} · `, lines, this.#labelled > 0 && ` · ${this.#labelled} yours`);
    if (this.#merge.contains(document.activeElement)) return;
    // An arrow key changes a closed menu's value, so only the button merges.
    const others = editor.cards.map((_, other) => [other, editor.label(other)]).filter(([other]) => other !== place);
    const target = select({ "aria-label": `Merge sense ${place + 1} into`, "data-place": null }, [["", "Merge into…"], ...others]);
    const merge = () => editor.restructure(`merge ${editor.label(place)}`, () => ({ action: "merge", sense: editor.reference(place), text: editor.reference(Number(target.value)) }));
    const confirm = h("button.primary", { type: "button", hidden: true, onclick: merge }, "Merge");
    target.onchange = () => confirm.toggleAttribute("hidden", !target.value);
    fill(this.#merge, others.length > 0 && [target, confirm]);
  }
}
