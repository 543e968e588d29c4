// A key presses the visible control whose `data-key` names it. `?` lists them.

const TEXT_BOXES = "textarea, select, input:not([type=checkbox], [type=radio], [type=range]), [contenteditable]";
const TAKES_ENTER = "a, button, summary, audio";

const visible = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());

function listKeys() {
  const dialog = document.getElementById("keys");
  const rows = visible("[data-key]").flatMap((control) => {
    const [term, key, meaning] = ["dt", "kbd", "dd"].map((tag) => document.createElement(tag));
    key.textContent = control.dataset.key;
    meaning.textContent = control.dataset.keyLabel ?? control.ariaLabel ?? control.textContent;
    term.append(key);
    return [term, meaning];
  });
  dialog.querySelector("dl").replaceChildren(...rows);
  dialog.showModal();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // A held key must not act on a step or a page that has only just appeared.
  const presses = key === "Enter" ? !target.matches("textarea") : key === " " && target.matches("button, summary");
  if (event.repeat && presses) event.preventDefault();
  if (target.matches(TEXT_BOXES)) {
    if (key === "Escape") target.blur();
    return;
  }
  if (event.repeat || "noKeys" in document.documentElement.dataset || document.querySelector("dialog[open]")) return;
  if (key === "Enter" && target.matches(TAKES_ENTER) && target.checkVisibility()) return;
  if (key === "?") return listKeys();

  const [control] = visible(`[data-key="${CSS.escape(key)}" i]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches(TEXT_BOXES)) control.focus();
  else control.click();
});

// Likewise the second half of a double tap, when the first half has put a new control under the finger.
let lastPressed = null;
document.addEventListener(
  "click",
  (event) => {
    const control = event.target.closest("a, button, summary, label");
    if (control && event.detail > 1 && !lastPressed?.isConnected) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.detail) {
      lastPressed = event.target;
    }
  },
  { capture: true },
);
