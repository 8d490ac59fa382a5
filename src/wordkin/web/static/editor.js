// The editor of an entry: its senses beside its lines. The first edit keeps the draft.

import { change, parameter, parameters, view, whole } from "./address.js";
import { get, latestOnly } from "./api.js";
import { checkbox, counted, fill, h, heading, lead, menu, notes, tag, title, word } from "./dom.js";
import { saveEdit, undoEdit } from "./edits.js";
import { downloadButton } from "./export.js";
import { LineSorter } from "./line-sorter.js";
import { nearControl } from "./lines.js";
import { termTabs } from "./search.js";
import { SenseCard } from "./sense-card.js";

const [BATCH, SHOWN_WORDS, EXAMPLES] = [15, 6, 1];

// What the cards and the lines share: the senses' names and counts, and the one way to change them.
export class Editor {
  /** Of a kept entry. A draft has none. @type {string[]} */
  names = [];
  /** @type {number[]} */
  counts = [];
  /** @type {SenseCard[]} */
  cards = [];
  cardList = h("ol.sense-cards");
  status = h("span");
  notes = h("div");
  filter = h("span");
  forget = h("button", { type: "button", onclick: () => this.restructure("return to the draft", () => ({ action: "forget" })) }, "Return to the draft");
  keep = h("button", { type: "button", onclick: () => this.save("keep", "keep the draft", () => ({ action: "keep" })) }, "Keep as drafted");
  element = h("div.editor");
  #askCounts = latestOnly();
  #askDetails = latestOnly();

  /** @param {Api.Term} entry */
  constructor(entry) {
    this.entry = entry;
    this.sorter = new LineSorter(this);
  }

  /** How the server knows a sense. @param {number} place */
  reference = (place) => this.names[place] ?? String(place + 1);
  /** How a reader knows it. @param {number} place */
  label = (place) => this.names[place] ?? this.cards[place]?.suggestion ?? `sense ${place + 1}`;

  /**
   * @param {string} subject
   * @param {string} label
   * @param {() => Api.Edit} request
   * @param {{ position?: number, onSaved?: () => unknown }} [more]
   */
  save(subject, label, request, { position, onSaved } = {}) {
    /** @param {string[]} names */
    const saved = (names) => {
      this.names = names;
      onSaved?.();
      if (!this.element.isConnected) return;
      this.paint();
      this.refresh();
    };
    return saveEdit({ entry: this.entry, subject, label, request, position, onSaved: saved });
  }

  /**
   * An edit that numbers the senses anew. Nothing else can be changed until it shows.
   * @param {string} label
   * @param {() => Api.Edit} request
   */
  async restructure(label, request) {
    this.element.inert = true;
    await saveEdit({ entry: this.entry, subject: label, label, request, onSaved: () => change({ only: null, offset: null }) });
    this.element.inert = Boolean(document.querySelector("main[aria-busy]"));
  }

  async undo() {
    const edit = await undoEdit(this.entry);
    if (!edit || !this.element.isConnected) return;
    this.element.inert = true;
    await this.load().finally(() => {
      this.element.inert = false;
    });
    if (edit.position != null) this.sorter.focus(edit.position);
  }

  /** @param {typeof get} ask */
  #details = (ask) => ask("senses", { ...this.entry, top: SHOWN_WORDS, examples: EXAMPLES });

  nextLines() {
    const place = whole("only") - 1;
    const sense = place >= 0 && place < this.counts.length ? this.reference(place) : null;
    return get("sense-lines", { ...this.entry, sense, near: parameter("near"), labelled: parameter("labelled") === "true", offset: whole("offset"), top: BATCH });
  }

  async load() {
    const details = await this.#details(get);
    this.names = details.kept ? details.senses.map(({ name }) => name ?? "") : [];
    this.counts = details.senses.map(({ count }) => count);
    this.cards = [];
    this.describe(details);
    this.sorter.show(await this.nextLines());
  }

  // The counts come first, as they are quick.
  async refresh() {
    const batch = await this.#askCounts("sense-lines", { ...this.entry, top: 1 }).catch(() => null);
    this.counts = batch?.counts ?? this.counts;
    this.paint();
    await this.#details(this.#askDetails).then((details) => this.describe(details), () => {}); // the next save reports the cause
  }

  /** @param {Api.Senses} details */
  describe({ senses, warnings }) {
    this.paint();
    for (const [place, card] of this.cards.entries()) if (senses[place]) card.describe(senses[place]);
    fill(this.notes, notes(warnings));
    this.paint();
  }

  paint() {
    const size = this.names.length || this.counts.length;
    if (!this.cards.length) fill(this.cardList);
    while (this.cards.length < size) {
      this.cards.push(new SenseCard(this, this.cards.length));
      this.cardList.append(this.cards[this.cards.length - 1].element);
    }
    for (const card of this.cards) card.paint();
    this.sorter.paint();
    [this.keep.hidden, this.forget.hidden] = [this.names.length > 0, !this.names.length];
    fill(this.status, this.names.length ? `Kept, with ${counted(size, "sense")}. Each change is saved at once.` : "A draft. Your first change keeps it.");
    const choices = [["", "Of all senses"], ...this.cards.map((_, place) => [place + 1, `Of ${this.label(place)}`])];
    if (!this.filter.contains(document.activeElement)) fill(this.filter, menu("Sense of the lines", choices, parameter("only") ?? "", (only) => change({ only, offset: null })));
  }
}

export async function editorView() {
  const { term, pos } = parameters("term", "pos");
  const editor = new Editor({ term: term ?? "", pos });
  await editor.load();
  const labelled = parameter("labelled") === "true";
  const exported = { terms: term, pos };
  fill(
    editor.element,
    h(
      "section", null,
      heading("Senses", h("button", { type: "button", "data-key": "undo", title: "Undo (Ctrl+Z)", onclick: () => editor.undo() }, "Undo")),
      editor.cardList,
      editor.notes,
      h("div.toolbar", null, editor.keep, editor.forget, downloadButton("DMLex", { ...exported, to: "dmlex" }), downloadButton("TEI Lex-0", { ...exported, to: "tei" })),
    ),
    h(
      "section", null,
      heading(labelled ? "Your lines" : "Least sure first", editor.filter, checkbox("Labelled by me", labelled, (wanted) => change({ labelled: wanted, offset: null }))),
      h("div.toolbar", null, nearControl()),
      editor.sorter.element,
    ),
  );
  const name = [h("a", { href: view("/word", { term, pos }) }, word(term ?? "")), tag(pos)];
  return { title: `Senses of ${term}`, content: [title(name, lead(editor.status), termTabs({ term, pos, sense: null })), editor.element] };
}
