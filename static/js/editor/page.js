// The editor: previews as you type, keeps unsaved text, and asks before a save that would lose something.
import { showTrouble } from "../requests.js";
import { dropDraft, keepDraft, keptDraft } from "./drafts.js";
import { followCursor } from "./follow.js";
import { drawLines, goToLine, showFaults } from "./lines.js";

const UNREACHABLE = "Blankboard cannot be reached, so that was not saved. Your text is still here.";
const PREVIEW_DELAY = 250;
const { root } = document.documentElement.dataset;
const [box, preview, status, links, discard, flip, dialog] = "text preview status links discard flip question"
  .split(" ")
  .map((id) => document.getElementById(id));
const deck = document.querySelector("[name=deck]");

let { path, copy } = box.dataset;
let onDisk = { text: box.defaultValue, version: box.dataset.version };
let version = onDisk.version; // of the file that the text in the box was made from
let isKept = true;

const isChanged = () => box.value !== onDisk.text;

function post(action, extra = {}) {
  return fetch(`${root}/editor/${action}?${new URLSearchParams({ copy })}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ text: box.value.toWellFormed(), path, deck: deck?.value, version, ...extra }),
  });
}

const explanation = (reply) => (reply?.headers.get("Content-Type")?.startsWith("text/plain") ? reply.text() : null);

function showPreview(isShown) {
  flip.ariaPressed = isShown;
  document.querySelector(".panes").classList.toggle("previewing", isShown);
}

function showLine(line) {
  showPreview(false);
  goToLine(line);
}

// One preview at a time, and then another if the text has moved on.
let previews = Promise.resolve();
let timer;
let latest = 0;
function askForPreview(delay) {
  const turn = ++latest;
  clearTimeout(timer);
  timer = setTimeout(() => {
    previews = previews.then(() => turn === latest && drawPreview().catch(() => preview.classList.add("stale")));
  }, delay);
}

async function drawPreview() {
  const reply = await post("preview");
  const { html, faults } = reply.ok ? await reply.json() : { faults: [[1, (await explanation(reply)) ?? UNREACHABLE]] };
  showFaults(faults, showLine);
  preview.classList.toggle("stale", !html);
  if (!html) return;
  preview.innerHTML = html;
  if (document.activeElement === box) followCursor();
  // Live figures and wide formulas are set up on this event.
  preview.dispatchEvent(new Event("htmx:after:swap", { bubbles: true }));
}

function noteChange(delay = PREVIEW_DELAY) {
  if (isChanged()) isKept = keepDraft({ text: box.value, version, deck: deck?.value });
  else {
    dropDraft();
    version = onDisk.version;
  }
  const state = isChanged() ? "Unsaved changes" : onDisk.version ? "Saved" : "Not saved yet";
  if (status.textContent !== state) status.textContent = state;
  discard.hidden = !isChanged();
  links.hidden = isChanged();
  drawLines();
  askForPreview(delay);
}

function ask(title, message, yes, text) {
  const shown = dialog.querySelector("textarea");
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector("p").textContent = message;
  dialog.querySelector("[value=yes]").textContent = yes;
  shown.hidden = text === undefined;
  shown.value = text ?? "";
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

/** What to add to the save so that it goes through, or nothing if the learner would rather not. */
async function settle(conflict) {
  if (conflict.question === "id") {
    const message = `Attempts have been made under the id “${conflict.old}”. As “${conflict.new}”, this card leaves them behind until you change the id back.`;
    return (await ask("The id has changed", message, "Save with the new id")) && { may_change_id: true };
  }
  onDisk = { text: conflict.text ?? "", version: conflict.version };
  const answer =
    conflict.question === "gone"
      ? ask("This file is gone", "It was moved or deleted while you were writing.", "Save it here again")
      : ask(
          "This file has changed on disk",
          "Nothing was saved. It now reads as below. Copy across what you want to keep, or discard your changes to use it.",
          "Replace it with my text",
          conflict.text,
        );
  return (await answer) && { version: conflict.version };
}

async function save(extra = {}) {
  const reply = await post("save", extra).catch(() => null);
  const result = await reply
    ?.clone()
    .json()
    .catch(() => null);
  if (result?.question) {
    const more = await settle(result);
    return more && save({ ...extra, ...more });
  }
  if (!reply?.ok || !result) return showTrouble((await explanation(reply)) ?? UNREACHABLE, saveOnce);
  document.getElementById("trouble").hidden = true;
  dropDraft();
  if (!path) becomeFile(result);
  onDisk = result;
  version = result.version;
  links.innerHTML = result.links;
  htmx.process(links);
  noteChange(0);
}

/** The first save names the file, and writes an id into its text. */
function becomeFile(saved) {
  const cursor = box.selectionStart + saved.text.length - box.value.length;
  [path, copy] = [saved.path, ""];
  box.value = saved.text;
  box.setSelectionRange(cursor, cursor);
  history.replaceState(null, "", saved.url);
  document.title = `${path} · Blankboard`;
  document.querySelector("h1").textContent = path;
  document.getElementById("placement").hidden = true;
}

let isSaving = false;
async function saveOnce() {
  if (isSaving) return;
  isSaving = true;
  box.readOnly = !path;
  try {
    await save();
  } finally {
    isSaving = box.readOnly = false;
  }
}

document.getElementById("save").addEventListener("click", saveOnce);
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
  event.preventDefault();
  if (!dialog.open) saveOnce();
});
discard.addEventListener("click", async () => {
  if (!(await ask("Discard your changes?", "Your unsaved text cannot be brought back.", "Discard"))) return;
  box.value = onDisk.text;
  noteChange(0);
});
flip.addEventListener("click", () => showPreview(flip.ariaPressed !== "true"));
for (const field of [box, deck]) field?.addEventListener("input", () => noteChange());
addEventListener("beforeunload", (event) => isChanged() && !isKept && event.preventDefault());

const kept = keptDraft();
if (kept) {
  keepDraft(kept);
  box.value = kept.text;
  version = kept.version;
  if (deck) deck.value = kept.deck ?? "";
}
noteChange(0);
if (isChanged()) status.textContent = "Unsaved changes restored";
const wantedLine = location.hash.match(/^#line-(\d+)$/);
if (wantedLine) goToLine(Number(wantedLine[1]));
