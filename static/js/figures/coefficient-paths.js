// Ridge and lasso weights against the penalty, for orthonormal features.

import { signed } from "./dom.js";
import { grid } from "./numerics.js";

const WEIGHTS = [
  { name: "w₁", z: 2, look: "accent" },
  { name: "w₂", z: -1.4, look: "ink dashed" },
  { name: "w₃", z: 0.8, look: "warn dash-dot" },
  { name: "w₄", z: -0.4, look: "grey dotted" },
];

// The squared error is not halved, so the lasso's threshold is λ/2.
const METHODS = {
  Ridge: (z, penalty) => z / (1 + penalty),
  Lasso: (z, penalty) => Math.sign(z) * Math.max(Math.abs(z) - penalty / 2, 0),
};

export function build(panel) {
  const views = Object.entries(METHODS).map(([method, shrink], index) => {
    const plot = panel.plot({
      description: `The four ${method.toLowerCase()} weights against the penalty`,
      x: { title: "Penalty λ", range: [0, 5], ticks: [0, 1, 2, 3, 4, 5] },
      y: { title: `${method} weights`, range: [-1.6, 2.2], ticks: [-1, 0, 1, 2] },
      shape: "half",
    });
    const cursor = plot.rule("grey thin");
    for (const { name, z, look } of WEIGHTS) plot.graph(look, index === 0 && name)((penalty) => shrink(z, penalty));
    return { method, shrink, cursor, dots: WEIGHTS.map(({ look }) => plot.dots(look)) };
  });
  panel.note(`Orthonormal features, with least-squares weights ${WEIGHTS.map(({ z }) => signed(z)).join(", ")}.`);
  const penalty = panel.slider("Penalty λ", grid(0, 5, 100), 0, (value) => value.toFixed(2));

  panel.run(() => {
    const readouts = {};
    for (const { method, shrink, cursor, dots } of views) {
      cursor(penalty.value);
      for (const [j, { name, z }] of WEIGHTS.entries()) {
        const weight = shrink(z, penalty.value);
        dots[j]([[penalty.value, weight]]);
        readouts[`${method} ${name}`] = weight;
      }
    }
    return readouts;
  });
}
