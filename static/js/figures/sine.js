// The running example: noisy readings of a sine, fitted on standardised Legendre features.

import { average, innerProduct, mean, midpoints, spectrum, transpose } from "./numerics.js";

export const NOISE = 0.3;
export const SEASON = midpoints(30);

export const truth = (x) => Math.sin(2 * Math.PI * x);

export const readings = (days, normal) => days.map((x) => truth(x) + NOISE * normal());

export const AXES = {
  x: { title: "Input x", range: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1] },
  y: { title: "Response y", range: [-2.2, 2.2], ticks: [-2, -1, 0, 1, 2] },
};

/** P₁ to P_degree of 2x − 1. */
function legendre(x, degree) {
  const values = [1, 2 * x - 1];
  for (let k = 1; k < degree; k++) {
    values.push(((2 * k + 1) * values[1] * values[k] - k * values[k - 1]) / (k + 1));
  }
  return values.slice(1, degree + 1);
}

/** Polynomial fits to readings on `days`. A `filter` gives the fraction kept of a direction of strength d². */
export class Polynomials {
  #coordinates;
  #training;

  constructor(days, degree) {
    const columns = transpose(days.map((x) => legendre(x, degree)));
    const centres = columns.map(mean);
    const spreads = columns.map((column, j) => Math.sqrt(mean(column.map((value) => (value - centres[j]) ** 2))));
    const features = (x) => legendre(x, degree).map((value, j) => (value - centres[j]) / spreads[j]);
    const { directions, strengths } = spectrum(days.map(features));
    this.days = days;
    this.strengths = strengths;
    this.#coordinates = (x) => {
      const row = features(x);
      return directions.map((direction) => innerProduct(direction, row));
    };
    this.#training = transpose(days.map(this.#coordinates));
  }

  /** The fitted curve, and its mean squared distance from the truth. The intercept is never shrunk. */
  fit(ys, filter = () => 1) {
    const intercept = mean(ys);
    const weights = this.strengths.map((d2, j) => (filter(d2) * innerProduct(this.#training[j], ys)) / d2);
    const curve = (x) => intercept + innerProduct(this.#coordinates(x), weights);
    return { curve, error: average((x) => (curve(x) - truth(x)) ** 2) };
  }

  /** Exact averages over the noise. A fit is linear in the readings, so its average is the fit to the truth. */
  expected(filter = () => 1) {
    const { curve, error: squaredBias } = this.fit(this.days.map(truth), filter);
    const gains = this.strengths.map((d2) => filter(d2) ** 2 / d2);
    const leverage = average((x) => this.#coordinates(x).reduce((total, z, j) => total + gains[j] * z ** 2, 0));
    const variance = NOISE ** 2 * (1 / this.days.length + leverage);
    return { curve, squaredBias, variance, testError: NOISE ** 2 + squaredBias + variance };
  }
}
