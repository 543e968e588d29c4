// Paints ink. Finished strokes are on a canvas the size of the window onto the board, which stays put while the sheet
// scrolls. The stroke under the pen has a canvas of its own, so a new point costs the same on a full board.
import { bottomOf, DEPTH, overlap, WIDTH } from "./strokes.js";
import { WetInk } from "./wet.js";

const clamp = (value, most) => Math.min(Math.max(Math.round(value), 0), most);

export class Surface {
  #sheet;
  #dry;
  #wet;
  #strokes = [];
  #width; // of the sheet, when the canvas was last fitted to it
  #colours = {};
  #view = null; // the part of the board that the canvas shows
  #pixelsPerUnit = 0;

  constructor(element) {
    this.element = element;
    this.#sheet = element.querySelector(".sheet");
    this.#dry = element.querySelector("canvas").getContext("2d");
    this.#wet = new WetInk(element.querySelector(".wet"));
    // Reveal resizes the board, and its frame must not wait for the ink.
    const refit = () => setTimeout(() => this.#fit());
    new ResizeObserver(refit).observe(element);
    addEventListener("resize", refit); // zooming changes the pixel ratio
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refit);
    element.addEventListener("scroll", () => this.#followScroll());
  }

  /** Board units in one CSS pixel. */
  get unit() {
    return WIDTH / this.#sheet.getBoundingClientRect().width;
  }

  locate({ clientX, clientY }) {
    const { left, top, width } = this.#sheet.getBoundingClientRect();
    return [clamp(((clientX - left) * WIDTH) / width, WIDTH), clamp(((clientY - top) * WIDTH) / width, DEPTH)];
  }

  get strokes() {
    return this.#strokes;
  }

  /** Show these strokes, painting only where they differ from those on view. */
  show(strokes) {
    const [before, now] = [new Set(this.#strokes), new Set(strokes)];
    const removed = this.#strokes.filter((stroke) => !now.has(stroke));
    const added = strokes.filter((stroke) => !before.has(stroke));
    this.#strokes = strokes;
    this.#makeRoom();
    if (!this.#view) return;
    if (removed.length > 20 || (removed.length && added.length)) return this.#repaintWithin(this.#view);
    for (const stroke of removed) this.#repaintWithin(stroke.box);
    for (const stroke of added) this.#fill(stroke);
  }

  /** Show the stroke that is being drawn, or none. */
  showWet(stroke) {
    if (stroke && this.#view)
      this.#wet.show(stroke, this.#colours[stroke.colour], (this.#width * devicePixelRatio) / WIDTH);
    else this.#wet.clear();
  }

  bringIntoView({ box }) {
    if (!this.#view || (box.top >= this.#view.top && box.bottom <= this.#view.bottom)) return;
    this.element.scrollTop = box.top / this.unit - this.element.clientHeight / 3;
  }

  // The board grows downward: most of a window's worth stays blank below the lowest ink.
  #makeRoom() {
    const depth = Math.max(bottomOf(this.#strokes) / WIDTH, Number(this.#sheet.style.getPropertyValue("--depth")));
    this.#sheet.style.setProperty("--depth", depth);
  }

  #fit() {
    const { width } = this.#sheet.getBoundingClientRect();
    const height = this.element.clientHeight;
    if (!width || !height) return;
    // The same line stays at the top when the board changes width.
    if (this.#view && width !== this.#width) this.element.scrollTop = (this.#view.top * width) / WIDTH;
    this.#width = width;
    const { canvas } = this.#dry;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(canvas.style, { width: `${width}px`, height: `${(canvas.height * width) / canvas.width}px` });
    this.#pixelsPerUnit = canvas.width / WIDTH;
    const style = getComputedStyle(this.element);
    for (const name of ["black", "blue", "green", "red"]) this.#colours[name] = style.getPropertyValue(`--pen-${name}`);
    this.#aim();
    this.#repaintWithin(this.#view);
  }

  // Puts the view where the sheet has scrolled to, on a whole pixel.
  #aim() {
    const scale = this.#pixelsPerUnit;
    const top = Math.round(this.element.scrollTop * this.unit * scale);
    this.#view = { left: 0, right: WIDTH, top: top / scale, bottom: (top + this.#dry.canvas.height) / scale };
    this.#dry.setTransform(scale, 0, 0, scale, 0, -top);
  }

  // What stays in view is moved, and only the strip that has come into view is painted.
  #followScroll() {
    // A scroll that comes of a change in width is left to #fit.
    if (this.#sheet.getBoundingClientRect().width !== this.#width) return;
    const [context, before] = [this.#dry, this.#view];
    this.#aim();
    const now = this.#view;
    context.save();
    context.resetTransform();
    context.globalCompositeOperation = "copy";
    context.drawImage(context.canvas, 0, Math.round((before.top - now.top) * this.#pixelsPerUnit));
    context.restore();
    if (now.top > before.top) this.#repaintWithin({ ...now, top: Math.max(now.top, before.bottom) });
    else this.#repaintWithin({ ...now, bottom: Math.min(now.bottom, before.top) });
  }

  #repaintWithin(box) {
    const [left, top, width, height] = this.#rectangle(box);
    const region = { left, top, right: left + width, bottom: top + height };
    const context = this.#dry;
    context.save();
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    context.clearRect(left, top, width, height);
    for (const stroke of this.#strokes) if (overlap(stroke.box, region)) this.#fill(stroke);
    context.restore();
  }

  // Out to whole pixels, or clearing it would leave a seam.
  #rectangle({ left, top, right, bottom }) {
    const [scale, origin] = [this.#pixelsPerUnit, this.#view.top];
    const [x0, y0] = [left, top - origin].map((edge) => (Math.floor(edge * scale) - 1) / scale);
    const [x1, y1] = [right, bottom - origin].map((edge) => (Math.ceil(edge * scale) + 1) / scale);
    return [x0, y0 + origin, x1 - x0, y1 - y0];
  }

  #fill(stroke) {
    if (!overlap(stroke.box, this.#view)) return;
    this.#dry.fillStyle = this.#colours[stroke.colour];
    this.#dry.fill(stroke.path);
  }
}
