// Typed work, its preview and palette, and the corrections typed after Reveal.
import { showTrouble } from "../requests.js";
import { send } from "./outbox.js";
import { previewIn } from "./preview.js";
import { joined, newId, textOf } from "./stored.js";

const MAX_BYTES = 100 * 1024;
const PREVIEW_MS = 120;
const SAVE_MS = 400;
// A blank between two brackets, as in \frac{ }{ }, is where the typing goes on.
const SLOT = /([{[(]|\\lVert) (?=[}\])]|\\rVert)/;

/** One text box. It saves to a draft of this page's own, which takes over the drafts that the box was filled from. */
class Box {
  #id = newId();
  #replaces = {};

  constructor(board, layer) {
    Object.assign(this, { board, layer, element: board.find(`textarea[name=${layer}]`) });
    this.element.addEventListener("input", () => this.#save());
  }

  load(drafts) {
    const earlier = drafts.filter((draft) => draft.layer === this.layer && draft.id !== this.#id);
    if (!earlier.length) return;
    this.#replaces = Object.fromEntries(earlier.map(({ id, at }) => [id, at]));
    this.element.value = joined([textOf(earlier, this.layer), this.element.value]);
  }

  #save() {
    const { board, layer } = this;
    const text = this.element.value.toWellFormed();
    if (new Blob([text]).size > MAX_BYTES) {
      showTrouble("Typed work is limited to 100 KB an attempt. What you typed before is saved. Shorten it to go on.");
    } else {
      send(`${board.url}/typed`, { id: this.#id, layer, at: board.now(), text, replaces: this.#replaces }, SAVE_MS);
    }
  }
}

export class Keyboard {
  #board;
  #work;
  #red;

  constructor(board) {
    this.#board = board;
    [this.#work, this.#red] = ["work", "red"].map((layer) => new Box(board, layer));
    for (const box of [this.#work, this.#red]) this.#preview(box);
    for (const button of board.all("[data-tex]"))
      button.addEventListener("click", () => this.#insert(button.dataset.tex));
  }

  load(drafts) {
    for (const box of [this.#work, this.#red]) {
      box.load(drafts);
      box.show(box.element.value);
    }
    this.#mark();
  }

  focus() {
    (this.#board.layer === "red" ? this.#red : this.#work).element.focus();
  }

  freeze() {
    this.#work.element.blur();
  }

  #mark() {
    this.#board.mark("keyboard", Boolean(this.#work.element.value || this.#red.element.value));
  }

  #preview(box) {
    let timeout;
    box.show = previewIn(this.#board.find(`[data-preview=${box.layer}]`), this.#board.url);
    box.element.addEventListener("input", () => {
      this.#mark();
      clearTimeout(timeout);
      const follow = (block) => block.scrollIntoView({ block: "nearest" });
      timeout = setTimeout(() => box.show(box.element.value.toWellFormed(), follow), PREVIEW_MS);
    });
  }

  #insert(tex) {
    const { element } = this.#work;
    const { value, selectionStart: start, selectionEnd: end } = element;
    const delimiters = value.slice(0, start).match(/\\[\s\S]|\$\$?/g) ?? [];
    const isInMaths = delimiters.filter((each) => /^\$|[()[\]]$/.test(each)).length % 2 === 1;
    const slot = SLOT.exec(tex);
    const cut = slot ? slot.index + slot[1].length : tex.length;
    // A command needs a space before the letter that follows it.
    const head = tex.slice(0, cut).replace(/\\[a-z]+$/i, "$& ") + (slot ? value.slice(start, end) : "");
    const dollar = isInMaths ? "" : "$";
    element.focus();
    // Unlike setRangeText, this keeps the box's own undo.
    document.execCommand("insertText", false, dollar + head + tex.slice(cut + 1) + dollar);
    const caret = start + dollar.length + head.length;
    element.setSelectionRange(caret, caret);
  }
}
