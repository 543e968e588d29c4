// How much of each direction ridge and gradient descent keep, on the season's degree-15 features.

import { format } from "./dom.js";
import { counts, powers, sum } from "./numerics.js";
import { Polynomials, SEASON } from "./sine.js";

export function build(panel) {
  const polynomials = new Polynomials(SEASON, 15);
  const { strengths } = polynomials;
  const strongest = Math.max(...strengths);
  const rate = 1 / strongest;
  const degreesOfFreedom = (filter) => 1 + sum(strengths.map(filter));

  const plot = panel.plot({
    description: "The fraction of each direction that ridge and gradient descent keep, against its strength",
    x: { title: "Strength of the direction, d²", range: [0.1, 55], ticks: [0.1, 0.3, 1, 3, 10, 30], log: true },
    y: { title: "Fraction kept", range: [0, 1.05], ticks: [0, 0.5, 1] },
  });
  const ridgeCurve = plot.graph("accent", "Ridge", strongest);
  const descentCurve = plot.graph("ink dashed", "Gradient descent", strongest);
  const descentDots = plot.dots("ink square");
  const ridgeDots = plot.dots("accent");
  panel.note(
    `Marks are the season’s 15 directions, and df counts the intercept too. The step size η is 1/${format(strongest)}.`,
  );

  const penalty = panel.slider("Penalty λ", powers(-2, 3, 80), 5.62);
  const steps = panel.slider("Steps t", counts(3, 60), 3, String);
  panel.button("Match λ = 1/(ηt)", () => {
    penalty.value = 1 / (rate * steps.value);
  });

  panel.run(() => {
    const ridge = (d2) => d2 / (d2 + penalty.value);
    const descent = (d2) => 1 - (1 - rate * d2) ** steps.value;
    ridgeCurve(ridge);
    descentCurve(descent);
    ridgeDots(strengths.map((d2) => [d2, ridge(d2)]));
    descentDots(strengths.map((d2) => [d2, descent(d2)]));
    return {
      "Ridge df": degreesOfFreedom(ridge),
      "Ridge test MSE": polynomials.expected(ridge).testError,
      "Descent df": degreesOfFreedom(descent),
      "Descent test MSE": polynomials.expected(descent).testError,
    };
  });
}
