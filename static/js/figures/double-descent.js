// Expected test MSE against the number of isotropic Gaussian features, with and without ridge.

import { format } from "./dom.js";
import { grid, powers, times } from "./numerics.js";

const ROWS = 100;
const NOISE_VARIANCE = 0.25;
const INFORMATIVE = 20;
const TOP = 40;

/** The first features share ‖β‖² = 1 equally. Signal in those that are left out acts as noise. */
function split(p) {
  const signal = Math.min(p / INFORMATIVE, 1);
  return { signal, noise: NOISE_VARIANCE + 1 - signal };
}

/** Exact, from the mean of an inverse Wishart matrix. */
function unpenalisedRisk(p) {
  const { signal, noise } = split(p);
  if (p < ROWS - 1) return noise * (1 + p / (ROWS - p - 1));
  if (p > ROWS + 1) return noise * (1 + ROWS / (p - ROWS - 1)) + signal * (1 - ROWS / p);
  return Infinity;
}

/** The Marchenko–Pastur limit. A random design acts like a fixed one with the penalty κ per row. */
function ridgeRisk(p, penalty) {
  if (penalty === 0) return unpenalisedRisk(p);
  const { signal, noise } = split(p);
  const excess = p + penalty - ROWS;
  const kappa = (excess + Math.sqrt(excess ** 2 + 4 * ROWS * penalty)) / (2 * ROWS);
  const kept = 1 / (1 + kappa);
  return (noise + signal * (1 - kept) ** 2) / (1 - (p / ROWS) * kept ** 2);
}

export function build(panel) {
  const plot = panel.plot({
    description: "Test error falls, spikes where the features equal the rows, and falls again. Ridge has no spike.",
    x: { title: "Features p", range: [5, 1000], ticks: [5, 20, 100, 300, 1000], log: true },
    y: { title: "Expected test MSE", range: [0.2, TOP], ticks: [0.25, 1, 4, 16], log: true },
  });
  // An infinite risk leaves by the top of the plot.
  const point = (p, risk) => [p, Math.min(risk, 10 * TOP)];
  const path = (risk) => times(996, (i) => point(i + 5, risk(i + 5)));
  const cursor = plot.rule("grey thin");
  plot.curve("ink dashed", "No penalty")(path(unpenalisedRisk));
  const ridgeCurve = plot.curve("accent", "Ridge");
  plot.graph("grey dotted", "Noise floor")(() => NOISE_VARIANCE);
  const unpenalisedDot = plot.dots("ink square");
  const ridgeDot = plot.dots("accent");
  panel.note("n = 100, σ² = 0.25 and ‖β‖ = 1, shared by the first 20 features. Ridge uses a large-n approximation.");

  // The stops crowd round the spike.
  const stops = [grid(5, 19, 14), grid(20, 90, 14), grid(91, 109, 18), grid(110, 200, 9), grid(250, 1000, 15)].flat();
  const features = panel.slider("Features p", stops, 200, String);
  const penalty = panel.slider("Penalty λ", [0, ...powers(-1, 2, 24)], 0);

  panel.run(() => {
    const p = features.value;
    const ridge = ridgeRisk(p, penalty.value);
    cursor(p);
    // With no penalty, ridge would only hide the other curve.
    ridgeCurve(penalty.value > 0 ? path((count) => ridgeRisk(count, penalty.value)) : []);
    unpenalisedDot([point(p, unpenalisedRisk(p))]);
    ridgeDot(penalty.value > 0 ? [point(p, ridge)] : []);
    return {
      "Ratio p/n": p / ROWS,
      "MSE, no penalty": unpenalisedRisk(p),
      "MSE, ridge": `${penalty.value > 0 ? "≈ " : ""}${format(ridge)}`,
    };
  });
}
