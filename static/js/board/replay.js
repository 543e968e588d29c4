// Plays an attempt's ink back, on a timeline that shows the limit and the long pauses.
import { clock } from "../count-down.js";

const PAUSE_MS = 20_000;

const time = (milliseconds) => clock(Math.floor(milliseconds / 1000));

/** Each stretch of over 20 seconds without ink, counting those before the first stroke and after the last. */
function pausesIn(strokes, duration) {
  const pauses = [];
  let from = 0;
  for (const { at, end } of [...strokes, { at: duration, end: duration }]) {
    if (at - from > PAUSE_MS) pauses.push({ from, to: at });
    from = Math.max(from, end);
  }
  return pauses;
}

export class Replay {
  #board;
  #pen;
  #panel;
  #slider;
  #duration;
  #pauses;
  #moment = 0;
  #frame = null;

  constructor(board, pen) {
    this.#board = board;
    this.#pen = pen;
    this.#panel = board.find(".replay");
    this.#slider = this.#find("input");
    this.#layOut();
    this.#find(".play").addEventListener("click", () => (this.#frame ? this.#stop() : this.#play()));
    this.#slider.addEventListener("input", () => this.#jump(this.#slider.valueAsNumber * 1000));
  }

  toggle() {
    if (this.#pen.isReplaying) return this.close();
    this.#setOpen(true);
    this.#moment = 0;
    this.#play();
  }

  close() {
    this.#stop();
    this.#setOpen(false);
    this.#pen.surface.showWet(null);
    this.#pen.refresh();
  }

  #find(selector) {
    return this.#panel.querySelector(selector);
  }

  #setOpen(isOpen) {
    this.#pen.isReplaying = isOpen;
    this.#panel.hidden = !isOpen;
    this.#panel.closest(".board").classList.toggle("replaying", isOpen);
    this.#board.find(".replay-button").ariaPressed = isOpen;
  }

  #layOut() {
    const strokes = this.#pen.log.strokes.filter((stroke) => stroke.layer === "work").sort((a, b) => a.at - b.at);
    const taken = Number(document.getElementById("stage").dataset.seconds) * 1000;
    const limit = Number(this.#panel.dataset.limit ?? 0) * 1000;
    this.#duration = strokes.reduce((latest, { end }) => Math.max(latest, end), taken);
    this.#pauses = pausesIn(strokes, this.#duration);
    this.#slider.max = Math.ceil(Math.max(this.#duration, limit) / 1000) || 1;

    const band = (className, from, to) => {
      const mark = Object.assign(document.createElement("span"), { className });
      const share = (milliseconds) => `${milliseconds / this.#slider.max / 10}%`;
      Object.assign(mark.style, { left: share(from), width: share(to - from) });
      this.#find(".track").append(mark);
      return mark;
    };
    band("taken", 0, this.#duration);
    for (const { from, to } of this.#pauses) {
      band("pause", from, to);
      const button = Object.assign(document.createElement("button"), { className: "small" });
      button.textContent = `${time(to - from)} at ${time(from)}`;
      button.addEventListener("click", () => this.#jump(from));
      this.#find(".pauses").append(button);
    }
    if (limit) {
      const mark = band("limit", limit, limit);
      mark.dataset.label = `Limit ${time(limit)}`;
      mark.classList.toggle("early", limit < this.#duration / 2);
    }
    const legend = this.#find(".pauses span");
    if (this.#pauses.length) Object.assign(legend, { className: "pause-key", textContent: "Pauses" });
    else legend.textContent = "No pause over 20 seconds";
  }

  #jump(moment) {
    this.#stop();
    this.#show(moment);
  }

  #play() {
    if (this.#moment >= this.#duration) this.#moment = 0;
    this.#find(".play").textContent = "Pause";
    let before = null;
    const step = (now) => {
      // A hidden tab gets no frames, and should not miss the rest.
      this.#show(this.#moment + Math.min(now - (before ?? now), 250) * Number(this.#find("select").value));
      before = now;
      if (this.#moment < this.#duration) this.#frame = requestAnimationFrame(step);
      else this.#stop();
    };
    this.#frame = requestAnimationFrame(step);
  }

  #stop() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    this.#find(".play").textContent = "Play";
  }

  #show(wanted) {
    const moment = Math.min(wanted, this.#duration);
    const { log, surface } = this.#pen;
    const begun = log.visible(moment < this.#duration ? moment : Infinity).filter(({ layer }) => layer === "work");
    surface.show(begun.filter(({ end }) => end <= moment));
    surface.showWet(begun.findLast(({ end }) => end > moment)?.until(moment) ?? null);
    if (begun.length) surface.bringIntoView(begun.at(-1));

    this.#moment = moment;
    this.#slider.value = Math.ceil(moment / 1000);
    const isPaused = this.#pauses.some(({ from, to }) => from <= moment && moment < to);
    const words = `${time(moment)} of ${time(this.#duration)}`;
    this.#find(".position").textContent = words;
    this.#slider.ariaValueText = isPaused ? `${words}, in a pause` : words;
  }
}
