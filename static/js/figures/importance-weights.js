// The weights that carry a sample of N(0, 1) over to N(μ, 1), and how many rows they leave.

import { percent } from "./dom.js";
import { grid, innerProduct, normals, sum, times, zip } from "./numerics.js";
import { strokes } from "./plot.js";

const ROWS = 100;
const XS = times(ROWS, normals(1466665));

const density = (x) => Math.exp(-(x ** 2) / 2) / Math.sqrt(2 * Math.PI);

export function build(panel) {
  const range = [-3.5, 5];
  const densities = panel.plot({
    description: "The training density, and the test density shifted to its right",
    x: { range, ticks: [] },
    y: { title: "Density", range: [0, 0.42], ticks: [0, 0.4] },
    shape: "strip",
  });
  densities.graph("ink dashed", "Training")(density);
  const shifted = densities.graph("accent", "Test");

  const rows = panel.plot({
    description: "Each training row’s share of the total weight, against its input",
    x: { title: "Input x", range, ticks: [-2, 0, 2, 4] },
    y: { title: "Share of weight (%)", range: [-1, 36], ticks: [0, 10, 20, 30] },
  });
  const stems = rows.curve("accent thin");
  const heads = rows.dots("accent small", "One training row");
  panel.note("100 training rows from N(0, 1), weighted for a test on N(μ, 1). The large-n ESS is 100 exp(−μ²).");
  const shift = panel.slider("Shift μ", grid(0, 2.5, 50), 1, (value) => value.toFixed(2));

  panel.run(() => {
    const mu = shift.value;
    const weights = XS.map((x) => density(x - mu) / density(x));
    const total = sum(weights);
    const shares = weights.map((weight) => weight / total);
    const tops = XS.map((x, i) => [x, 100 * shares[i]]);
    shifted((x) => density(x - mu));
    stems(strokes(tops.map(([x, top]) => zip([x, x], [0, top]))));
    heads(tops);
    return {
      "Sample ESS": 1 / innerProduct(shares, shares),
      "Large-n ESS": ROWS * Math.exp(-(mu ** 2)),
      "Heaviest 5 rows": percent(sum(shares.toSorted((a, b) => b - a).slice(0, 5))),
    };
  });
}
