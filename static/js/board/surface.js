// Paints ink. Two canvases the size of the window onto the board stay put while an empty sheet scrolls behind them:
// one holds finished strokes and the other the stroke under the pen, so a new point costs the same on a full board.
import { bottomOf, DEPTH, overlap, WIDTH } from "./strokes.js";

const clamp = (value, most) => Math.min(Math.max(Math.round(value), 0), most);

export class Surface {
  #sheet;
  #dry;
  #wet;
  #strokes = [];
  #wetStroke = null;
  #colours = {};
  #view = null; // the part of the board that the canvases show
  #pixelsPerUnit = 0;

  constructor(element) {
    this.element = element;
    this.#sheet = element.querySelector(".sheet");
    [this.#dry, this.#wet] = [...element.querySelectorAll("canvas")].map((canvas) => canvas.getContext("2d"));
    // Reveal resizes the board, and its frame must not wait for the ink.
    const refit = () => setTimeout(() => this.#fit());
    new ResizeObserver(refit).observe(element);
    addEventListener("resize", refit); // zooming changes the pixel ratio
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refit);
    element.addEventListener("scroll", () => this.#repaint());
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
    if (removed.length > 20 || (removed.length && added.length)) return this.#repaint();
    for (const stroke of removed) this.#repaintWithin(stroke.box);
    for (const stroke of added) this.#fill(this.#dry, stroke);
  }

  /** Show the stroke that is being drawn, or none. */
  showWet(stroke) {
    if (this.#view && this.#wetStroke) this.#wet.clearRect(...this.#rectangle(this.#wetStroke.box));
    this.#wetStroke = stroke;
    if (this.#view && stroke) this.#fill(this.#wet, stroke);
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
    const keepsPlace = this.#view && width !== Number.parseFloat(this.#dry.canvas.style.width);
    if (keepsPlace) this.element.scrollTop = (this.#view.top * width) / WIDTH;
    for (const { canvas } of [this.#dry, this.#wet]) {
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
      Object.assign(canvas.style, { width: `${width}px`, height: `${(canvas.height * width) / canvas.width}px` });
    }
    this.#pixelsPerUnit = this.#dry.canvas.width / WIDTH;
    const style = getComputedStyle(this.element);
    for (const name of ["black", "blue", "green", "red"]) this.#colours[name] = style.getPropertyValue(`--pen-${name}`);
    this.#repaint();
  }

  #repaint() {
    const scale = this.#pixelsPerUnit;
    // A scroll that comes of a change in width is left to #fit.
    const { width } = this.#sheet.getBoundingClientRect();
    if (!scale || Math.abs(width - Number.parseFloat(this.#dry.canvas.style.width)) > 1) return;
    const top = this.element.scrollTop * this.unit;
    this.#view = { left: 0, right: WIDTH, top, bottom: top + this.#dry.canvas.height / scale };
    for (const context of [this.#dry, this.#wet]) {
      context.setTransform(scale, 0, 0, scale, 0, -top * scale);
      context.clearRect(...this.#rectangle(this.#view));
    }
    for (const stroke of this.#strokes) this.#fill(this.#dry, stroke);
    this.showWet(this.#wetStroke);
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
    for (const stroke of this.#strokes) if (overlap(stroke.box, region)) this.#fill(context, stroke);
    context.restore();
  }

  // Out to whole pixels, or clearing it would leave a seam.
  #rectangle({ left, top, right, bottom }) {
    const [scale, origin] = [this.#pixelsPerUnit, this.#view.top];
    const [x0, y0] = [left, top - origin].map((edge) => (Math.floor(edge * scale) - 1) / scale);
    const [x1, y1] = [right, bottom - origin].map((edge) => (Math.ceil(edge * scale) + 1) / scale);
    return [x0, y0 + origin, x1 - x0, y1 - y0];
  }

  #fill(context, stroke) {
    if (!overlap(stroke.box, this.#view)) return;
    context.fillStyle = this.#colours[stroke.colour];
    context.fill(stroke.path);
  }
}
