// One pair of axes on a JSXGraph board. A mark's `look` is a list of classes from figures.css.

import JXG from "../../vendor/jsxgraph/jsxgraphcore.mjs";
import { append, signed } from "./dom.js";
import { grid } from "./numerics.js";

const STILL = { fixed: true, highlight: false, tabindex: null, withLabel: false, transitionDuration: 0 };
const GAP = [Number.NaN, Number.NaN];

const scale = (axis, value) => (axis.log ? Math.log10(value) : value);

/** Separate strokes as the points of a single curve. */
export const strokes = (paths) => paths.flatMap((path) => [...path, GAP]);

/** JSXGraph holds on to every board, so let go of those that a page swap has removed. */
function freeRemovedBoards() {
  for (const board of Object.values(JXG.boards)) {
    if (!board.containerObj.isConnected) JXG.JSXGraph.freeBoard(board);
  }
}

export class Plot {
  #legend;
  #x;
  #y;

  /** An axis is {title, range, ticks, log}. `shape` is "half" for side by side, or "strip" for a shallow plot. */
  constructor(parent, legend, { description, x, y, shape = "", draggable = false }) {
    freeRemovedBoards();
    this.#legend = legend;
    this.#x = x;
    this.#y = y;
    const frame = append(parent, "div", { className: `fig-plot ${shape}` });
    append(frame, "div", { className: "fig-y-title", textContent: y.title });
    const box = append(frame, "div", { className: "fig-board" });
    if (x.title) append(frame, "div", { className: "fig-x-title", textContent: x.title });
    const [left, right] = x.range;
    const [bottom, top] = y.range;
    this.board = JXG.JSXGraph.initBoard(box, {
      title: description,
      boundingBox: [...this.#place([left, top]), ...this.#place([right, bottom])],
      renderer: "svg",
      maxFrameRate: Infinity,
      showCopyright: false,
      showNavigation: false,
      showInfobox: false,
      pan: { enabled: false },
      zoom: { enabled: false },
      registerEvents: { pointer: draggable, resize: true, keyboard: false, wheel: false, fullscreen: false },
    });
    box.role = "img";
    const rules = y.ticks.map((tick) => x.range.map((end) => [end, tick]));
    this.curve("gridline")(strokes(rules));
    for (const tick of x.ticks) this.label("x-tick", signed(tick), [tick, bottom], "middle");
    for (const tick of y.ticks) this.label("y-tick", signed(tick), [left, tick], "right");
  }

  #place([x, y]) {
    return [scale(this.#x, x), scale(this.#y, y)];
  }

  /** Add an entry to the legend. */
  key(look, name) {
    const entry = append(this.#legend, "span", { textContent: name });
    const swatch = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    const path = swatch.appendChild(document.createElementNS(swatch.namespaceURI, "path"));
    path.setAttribute("class", `fig-mark ${look}`);
    path.setAttribute("d", look.includes("dots") ? "M13 6h0" : "M1 6h24");
    swatch.ariaHidden = "true";
    entry.prepend(swatch);
  }

  /** Add a curve, in the legend if it has a name. Returns the function that sets its [x, y] points. */
  curve(look, name, clip = true) {
    if (name) this.key(look, name);
    const curve = this.board.create("curve", [[], []], { ...STILL, clip, cssClass: `fig-mark ${look}` });
    return (points) => {
      const placed = points.map((point) => this.#place(point));
      curve.dataX = placed.map(([x]) => x);
      curve.dataY = placed.map(([, y]) => y);
    };
  }

  /** Like `curve`, but set by a function of x, across the plot or up to `end`. */
  graph(look, name, end = this.#x.range[1]) {
    const set = this.curve(look, name);
    const steps = grid(scale(this.#x, this.#x.range[0]), scale(this.#x, end), 240);
    const xs = this.#x.log ? steps.map((power) => 10 ** power) : steps;
    return (f) => set(xs.map((x) => [x, f(x)]));
  }

  /** Like `curve`, but unjoined. Each dot is the cap of a stroke of no length, so any number cost one element. */
  dots(look, name) {
    const set = this.curve(`dots ${look}`, name, false);
    const [bottom, top] = this.#y.range;
    const inView = ([, y]) => y >= bottom && y <= top;
    return (points) => set(strokes(points.filter(inView).map((point) => [point, point])));
  }

  /** A vertical rule. Returns the function that sets its x. */
  rule(look, name) {
    const set = this.curve(look, name);
    return (x) => set(this.#y.range.map((y) => [x, y]));
  }

  label(look, text, point, anchorX = "left") {
    this.board.create("text", [...this.#place(point), text], {
      ...STILL,
      cssClass: `fig-label ${look}`,
      cssDefaultStyle: "",
      display: "internal",
      parse: false,
      clip: false,
      anchorX,
      anchorY: "middle",
    });
  }
}
