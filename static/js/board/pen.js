// Drawing, erasing, undo and redo. After Reveal they reach only the red layer.
import { outbox, send } from "./outbox.js";
import { followPointers } from "./pointers.js";
import { newId } from "./stored.js";
import { InkLog, pack, Stroke } from "./strokes.js";
import { Surface } from "./surface.js";

const PEN_PIXELS = 2.6;
const ERASER_PIXELS = 9;
// A longer line goes on as a new stroke, which keeps each frame's work small.
const MAX_POINTS = 400;

export class Pen {
  log = new InkLog();
  isReplaying = false;
  #board;
  #tool = "black";
  #colour = "black";
  #done = []; // each is { strokes: ids, drew }, where `drew` is false for an erasure
  #undone = [];
  #finishGesture;

  constructor(board) {
    this.#board = board;
    this.surface = new Surface(board.find(".surface"));
    this.#finishGesture = followPointers(this.surface.element, board.find(".finger"), (event, erases) => {
      if (this.isReplaying) return null;
      return erases || this.#tool === "eraser" ? this.#erase(event) : this.#draw(event);
    });
    for (const button of board.all("[data-tool]")) {
      // The eraser's key puts it down again.
      const { tool } = button.dataset;
      button.addEventListener("click", () => this.#pick(tool === this.#tool ? this.#colour : tool));
    }
    board.find(".undo").addEventListener("click", () => this.#reverse(this.#done, this.#undone));
    board.find(".redo").addEventListener("click", () => this.#reverse(this.#undone, this.#done));
    document.addEventListener("keydown", (event) => this.#undoByKey(event));
    addEventListener("pagehide", () => this.#finishGesture());
    outbox.addEventListener("refused", ({ detail }) => {
      this.log.drop(detail.body.id);
      this.refresh();
    });
    if (board.layer === "red") this.#pick("red");
  }

  load(entries) {
    const own = new Set(this.log.strokes);
    for (const entry of entries) this.log.add(entry);
    const earlier = this.log.visible().filter((stroke) => stroke.layer === this.#board.layer && !own.has(stroke));
    this.#done = [...earlier.map(({ id }) => ({ strokes: [id], drew: true })), ...this.#done];
    this.refresh();
  }

  freeze() {
    this.#finishGesture();
    this.#done = [];
    this.#undone = [];
    this.#pick("red");
    this.#showButtons();
    // Grading begins at the first step. Scrolling repaints the ink, so it waits for Reveal's frame.
    requestAnimationFrame(() => setTimeout(() => this.surface.element.scrollTo(0, 0)));
  }

  refresh() {
    if (this.isReplaying) return;
    this.surface.show(this.log.visible());
    this.#board.mark("pen", this.surface.strokes.length > 0);
    this.#showButtons();
  }

  #showButtons() {
    const hasWork = this.log.strokes.some((stroke) => stroke.layer === "work");
    this.#board.find(".undo").disabled = !this.#done.length;
    this.#board.find(".redo").disabled = !this.#undone.length;
    this.#board.find(".replay-button").disabled = !hasWork;
    this.#board.find(".save-svg").disabled = !this.surface.strokes.length;
  }

  #pick(tool) {
    this.#tool = tool;
    if (tool !== "eraser") this.#colour = tool;
    this.surface.element.classList.toggle("erasing", tool === "eraser");
    for (const button of this.#board.all("[data-tool]")) button.ariaPressed = button.dataset.tool === tool;
  }

  #record(entry) {
    this.log.add(entry);
    send(`${this.#board.url}/ink`, entry);
  }

  #change(kind, strokes, layer = this.#board.layer) {
    this.#record({ id: newId(), kind, layer, at: this.#board.now(), strokes });
  }

  #remember(action) {
    this.#done.push(action);
    this.#undone = [];
    this.refresh();
  }

  #reverse(from, to) {
    const { strokes, drew } = from.pop();
    this.#change(drew ? "erase" : "restore", strokes);
    to.push({ strokes, drew: !drew });
    this.refresh();
  }

  #undoByKey(event) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || event.target.matches("textarea, input"))
      return;
    const button = this.#board.find(key === "y" || event.shiftKey ? ".redo" : ".undo");
    if (!button.checkVisibility()) return;
    event.preventDefault();
    button.click();
  }

  #draw(down) {
    const { surface } = this;
    const { layer } = this.#board;
    const size = Math.min(Math.round(PEN_PIXELS * surface.unit), 200);
    const style = { kind: "stroke", layer, size, colour: layer === "red" ? "black" : this.#colour };
    const began = this.#board.now();
    const strokes = [];
    let offset = 0; // from the pen's landing to the start of the present stroke
    let points = [];

    const add = (event) => {
      const [x, y] = surface.locate(event);
      const [lastX, lastY, , lastTime = 0] = points.at(-1) ?? [];
      if (x === lastX && y === lastY) return;
      const pressure = event.pointerType === "pen" && event.pressure ? Math.round(event.pressure * 100) : 50;
      points.push([x, y, pressure, Math.max(Math.round(event.timeStamp - down.timeStamp) - offset, lastTime)]);
    };
    const dry = () => {
      strokes.push(newId());
      this.#record({ ...style, id: strokes.at(-1), at: began + offset, points: pack(points) });
    };
    const move = (events) => {
      for (const event of events) {
        add(event);
        if (points.length < MAX_POINTS) continue;
        dry();
        this.refresh();
        const [x, y, pressure, time] = points.at(-1);
        offset += time;
        points = [[x, y, pressure, 0]];
      }
      surface.showWet(new Stroke(style, points));
    };
    const end = () => {
      dry();
      surface.showWet(null);
      this.#remember({ strokes, drew: true });
    };
    move([down]);
    // No palm draws a line so long that part of it has dried.
    return { move, end, cancel: () => (strokes.length ? end() : surface.showWet(null)) };
  }

  #erase(down) {
    const { surface } = this;
    const { layer } = this.#board;
    const reach = ERASER_PIXELS * surface.unit;
    const erased = new Set();
    let last = surface.locate(down);

    const move = (events) => {
      const [from, to] = [last, surface.locate(events.at(-1))];
      last = to;
      // A quick sweep must not jump over a line.
      const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / reach) || 1;
      const before = erased.size;
      for (let step = 1; step <= steps; step++) {
        const spot = from.map((start, axis) => start + ((to[axis] - start) * step) / steps);
        for (const stroke of surface.strokes)
          if (stroke.layer === layer && stroke.isNear(spot, reach)) erased.add(stroke);
      }
      if (erased.size > before) surface.show(surface.strokes.filter((stroke) => !erased.has(stroke)));
    };
    const end = () => {
      if (!erased.size) return;
      const strokes = [...erased].map((stroke) => stroke.id);
      this.#change("erase", strokes, layer);
      this.#remember({ strokes, drew: false });
    };
    move([down]);
    return { move, end, cancel: () => this.refresh() };
  }
}
