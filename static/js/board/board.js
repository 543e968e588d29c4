// The work area of an attempt's page: pen, keyboard or paper.
import { showTrouble } from "../requests.js";
import { Keyboard } from "./keyboard.js";
import { outbox } from "./outbox.js";
import { Paper } from "./paper.js";
import { Pen } from "./pen.js";
import { loadWork } from "./stored.js";

const frame = document.getElementById("attempt");
const element = document.getElementById("board");
const filled = new Set(); // the modes that hold work
const zero = Date.now() - Number(element.dataset.elapsed) * 1000;
let lastMoment = 0;
let hasChosen = false;

/** What the three modes share. */
const board = {
  url: frame.dataset.url,
  find: (selector) => element.querySelector(selector),
  all: (selector) => element.querySelectorAll(selector),

  get layer() {
    return frame.dataset.state === "running" ? "work" : "red";
  },

  /** Milliseconds since the start. It orders the ink log and the versions of a draft, so it never goes back. */
  now() {
    lastMoment = Math.max(Math.round(Date.now() - zero), lastMoment + 1);
    return lastMoment;
  },

  mark(mode, holdsWork) {
    filled[holdsWork ? "add" : "delete"](mode);
    const modes = [...filled].join(" ");
    if (element.dataset.filled !== modes) element.dataset.filled = modes;
  },
};

const [pen, keyboard, paper] = [new Pen(board), new Keyboard(board), new Paper(board)];
let replay = null;

function show(mode) {
  replay?.close();
  element.dataset.mode = mode;
  for (const button of board.all(".modes button")) button.ariaPressed = button.value === mode;
}

// What is graded should be in sight, whichever mode was used last.
function showTheWork() {
  if (filled.size && !filled.has(element.dataset.mode)) show([...filled][0]);
}

for (const button of board.all(".modes button")) {
  button.addEventListener("click", () => {
    const mode = button.value;
    hasChosen = true;
    show(mode);
    if (board.layer === "red") return element.classList.add("opened");
    if (mode === "keyboard") keyboard.focus();
    const request = { method: "POST", body: new URLSearchParams({ mode }), keepalive: true };
    fetch(`${document.documentElement.dataset.root}/settings/work-mode`, request).catch(() => {});
  });
}

// A tool that took the focus would take Enter from the drill, and the caret from the text box.
for (const bar of board.all(".board-bar, .palette"))
  bar.addEventListener("mousedown", (event) => event.preventDefault());

board.find(".replay-button").addEventListener("click", async () => {
  const { Replay } = await import("./replay.js");
  replay ??= new Replay(board, pen);
  replay.toggle();
});

board.find(".save-svg").addEventListener("click", async () => {
  const { saveSvg } = await import("./svg.js");
  saveSvg(pen.log.visible(), board.find(".save-svg").dataset.name);
});

outbox.addEventListener("delayed", ({ detail }) => {
  const notice = board.find(".unsent");
  if (notice.textContent !== detail) notice.textContent = detail;
});

// Another device has revealed this attempt.
outbox.addEventListener("late", ({ detail }) => {
  if (!detail.url.startsWith(`${board.url}/`) || board.layer !== "work") return;
  const box = document.activeElement;
  if (!box.matches("textarea")) return location.reload();
  // After a reload, the rest of the sentence would be taken for keys that grade.
  box.onblur = () => location.reload();
  showTrouble("This attempt was revealed elsewhere, so what you type now is a correction. Leave the box to grade.");
});

let wakeLock;
function stayAwake() {
  if (!document.hidden && board.layer === "work") wakeLock = navigator.wakeLock?.request("screen").catch(() => null);
}
document.addEventListener("visibilitychange", stayAwake);
stayAwake();

document.addEventListener("attempt:revealed", () => {
  pen.freeze();
  keyboard.freeze();
  showTheWork();
  wakeLock?.then((lock) => lock?.release());
});

if (board.layer === "work" && element.dataset.mode === "keyboard") keyboard.focus();

const work = await loadWork(board.url);
lastMoment = [...work.ink, ...work.drafts].reduce((latest, { at }) => Math.max(latest, at), lastMoment);
pen.load(work.ink);
keyboard.load(work.drafts);
paper.load(work.photos);
if (board.layer === "red" && !hasChosen) showTheWork();
element.dataset.loaded = "";
