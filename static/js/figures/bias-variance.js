// Polynomials fitted to redrawn seasons, with the exact split of their error.

import { grid, mean, normals, times } from "./numerics.js";
import { AXES, NOISE, Polynomials, readings, SEASON, truth } from "./sine.js";

const SEASONS = 20;

export function build(panel) {
  const plot = panel.plot({ description: "Fits to twenty seasons, the average fit and the true curve", ...AXES });
  const singles = times(SEASONS, (index) => plot.graph("accent faint", index === 0 && "Single fits"));
  const average = plot.graph("accent thick", "Average fit");
  plot.graph("ink dashed", "True curve")(truth);
  panel.note("Twenty seasons of 30 days, with noise of variance 0.09. The average is over all possible seasons.");

  const normal = normals(20250720);
  const drawSeasons = () => times(SEASONS, () => readings(SEASON, normal));
  let seasons = drawSeasons();
  const degree = panel.slider("Degree", grid(0, 15, 15), 1, String);
  panel.button("Redraw the seasons", () => {
    seasons = drawSeasons();
  });

  panel.run(() => {
    const polynomials = new Polynomials(SEASON, degree.value);
    const expected = polynomials.expected();
    const fits = seasons.map((ys) => polynomials.fit(ys));
    for (const [index, { curve }] of fits.entries()) singles[index](curve);
    average(expected.curve);
    return {
      "Squared bias": expected.squaredBias,
      Variance: expected.variance,
      "Expected test MSE": expected.testError,
      "Test MSE of these 20": NOISE ** 2 + mean(fits.map(({ error }) => error)),
    };
  });
}
