// A stop list or a frequency list, pasted or picked. The server reads it, and the address holds its token.

import { change, here, parameter } from "./address.js";
import { postList } from "./api.js";
import { counted, fill, forPage, h, heading, loading, note, submitting, toast } from "./dom.js";

const KINDS = {
  stop_list: { name: "Stop list", hint: "The words to leave out, one on each line.", example: "the\nof\nand" },
  reference_list: { name: "Frequency list", hint: "A table of words and their counts in another corpus.", example: "word,count\nthe,61000\nof,29500" },
};

/** @param {Api.ListOption} option @param {(token: string) => unknown} onToken */
function askForList(option, onToken) {
  const { name, hint, example } = KINDS[option];
  const text = h("textarea", { "aria-label": `${name} to paste`, rows: 8, dir: "auto", spellcheck: "false", required: true, placeholder: example });
  const picker = h("input", { type: "file" });
  const outcome = h("div", { role: "status" });
  const dialog = h("dialog", { "aria-label": name });

  /** @param {File} file */
  async function send(file) {
    fill(outcome, loading("Reading the list"));
    const answer = await postList(option, file).catch((/** @type {Error} */ error) => error);
    picker.value = ""; // so that the same file can be picked again, once it is mended
    if (answer instanceof Error) return fill(outcome, h("p.warning", null, forPage(answer.message)));
    if (!dialog.open) return;
    dialog.close();
    toast(`${file.name}: ${counted(answer.words, "word")}.`);
    onToken(answer.token);
  }

  picker.onchange = () => picker.files?.[0] && send(picker.files[0]);
  const form = h(
    "form", { onsubmit: submitting(() => send(new File([text.value], "Pasted list"))) },
    heading(name),
    note(hint, " Paste it here:"),
    text,
    h("p.actions", null, h("button.primary", null, "Use the pasted list"), h("button", { type: "button", onclick: () => dialog.close() }, "Cancel")),
    h("label", null, note("Or pick a text, CSV or Excel file:"), picker),
    outcome,
  );
  dialog.onclose = () => dialog.remove();
  document.body.append(fill(dialog, form));
  dialog.showModal();
}

/**
 * A button that asks for a list, or the chip that removes it.
 * @param {Api.ListOption} option
 * @param {{ key?: string, clearing?: Page.Values }} settings Its key in the address, and the parameters that cannot go with it.
 */
export function listControl(option, { key = option, clearing } = {}) {
  const [token, { name }] = [parameter(key), KINDS[option]];
  const onclick = () => askForList(option, (sent) => change({ ...clearing, [key]: sent }));
  if (!token) return h("button", { type: "button", "data-place": key, "aria-haspopup": "dialog", onclick }, `${name}…`);
  const file = token.replace(/@\w+$/, "");
  const link = { href: here({ [key]: null }), "data-stay": true, "data-place": key, "aria-label": `Remove the ${name.toLowerCase()} ${file}` };
  return h("ul.chips", null, h("li", null, h("a", link, `${name}: `, h("bdi", null, file), " ×")));
}
