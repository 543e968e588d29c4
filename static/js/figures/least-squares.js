// Drag a line through 15 points.

import { COORDS_BY_USER } from "../../vendor/jsxgraph/jsxgraphcore.mjs";
import { format, percent, signed } from "./dom.js";
import { grid, innerProduct, mean, meanSquaredError, midpoints, normals, sum, zip } from "./numerics.js";
import { strokes } from "./plot.js";

const normal = normals(1622219);
const XS = midpoints(15).map((x) => 5 * x);
const YS = XS.map((x) => 2 + 1.5 * x + 1.2 * normal());

const centred = XS.map((x) => x - mean(XS));
const BEST_SLOPE = innerProduct(centred, YS) / innerProduct(centred, centred);
const BEST_INTERCEPT = mean(YS) - BEST_SLOPE * mean(XS);
const best = (x) => BEST_INTERCEPT + BEST_SLOPE * x;

const HANDLE_XS = [2 / 3, 13 / 3];

/** A line with two handles. Returns the function that lays it along f. The sliders are its keyboard controls. */
function draggableLine(board, onDrag) {
  const shared = { highlight: false, withLabel: false, tabindex: null, precision: { touch: 20, mouse: 8, pen: 8 } };
  const handles = HANDLE_XS.map((x) => board.create("point", [x, 0], { ...shared, size: 6.5, cssClass: "fig-handle" }));
  const line = board.create("line", handles, { ...shared, cssClass: "fig-mark accent grab" });
  const [first, second] = handles;
  for (const part of [first, second, line]) {
    part.on("drag", () => {
      const slope = (second.Y() - first.Y()) / (HANDLE_XS[1] - HANDLE_XS[0]);
      onDrag(first.Y() - slope * (part === line ? first.X() : HANDLE_XS[0]), slope);
    });
  }
  // A finger on the line drags it. Anywhere else it scrolls the page.
  const holdPage = (event) => board.mode === board.BOARD_MODE_DRAG && event.preventDefault();
  board.containerObj.addEventListener("touchstart", holdPage, { passive: false });
  return (f) => {
    for (const [i, x] of HANDLE_XS.entries()) handles[i].setPosition(COORDS_BY_USER, [x, f(x)]);
  };
}

export function build(panel) {
  const plot = panel.plot({
    description: "Fifteen points, your line with its residuals, and the least-squares line",
    x: { title: "Input x", range: [0, 5], ticks: [0, 1, 2, 3, 4, 5] },
    y: { title: "Response y", range: [0, 12], ticks: [0, 4, 8, 12] },
    draggable: true,
  });
  plot.key("accent", "Your line");
  plot.graph("ink dashed", "Optimum")(best);
  const residuals = plot.curve("accent thin");
  const largest = plot.curve("warn thick", "Largest residual");
  plot.dots("ink")(zip(XS, YS));

  const twoPlaces = (value) => signed(value.toFixed(2));
  const intercept = panel.slider("Intercept", grid(-4, 14, 360), 5, twoPlaces);
  const slope = panel.slider("Slope", grid(-3, 4, 350), 0.2, twoPlaces);
  const choose = (newIntercept, newSlope) => {
    intercept.value = newIntercept;
    slope.value = newSlope;
  };
  panel.button("Go to the optimum", () => choose(BEST_INTERCEPT, BEST_SLOPE));
  const lay = draggableLine(plot.board, (newIntercept, newSlope) => {
    choose(newIntercept, newSlope);
    panel.redraw();
  });

  panel.run(() => {
    const line = (x) => intercept.value + slope.value * x;
    const squares = XS.map((x, i) => (YS[i] - line(x)) ** 2);
    const worst = squares.indexOf(Math.max(...squares));
    const drops = XS.map((x, i) => zip([x, x], [YS[i], line(x)]));
    lay(line);
    residuals(strokes(drops));
    largest(drops[worst]);
    return {
      "Your MSE": mean(squares),
      "Lowest MSE": meanSquaredError(YS, XS.map(best)),
      "Largest’s share of RSS": percent(squares[worst] / sum(squares)),
    };
  });
  panel.note(`The optimum is ŷ = ${format(BEST_INTERCEPT)} + ${format(BEST_SLOPE)}x.`);
}
