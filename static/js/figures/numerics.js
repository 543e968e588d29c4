// The arithmetic that figures share. Linear algebra and statistics are JSXGraph's.

import { Mat } from "../../vendor/jsxgraph/jsxgraphcore.mjs";

export const innerProduct = (a, b) => Mat.innerProduct(a, b);
export const matVecMult = (matrix, vector) => Mat.matVecMult(matrix, vector);
export const transpose = (matrix) => Mat.transpose(matrix);
export const mean = (values) => Mat.Statistics.mean(values);
export const sum = (values) => Mat.Statistics.sum(values);

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** From `start` to `end` inclusive, in equal steps. */
export const grid = (start, end, steps) => times(steps + 1, (i) => (start * (steps - i) + end * i) / steps);

/** The midpoints of equal parts of [0, 1]. */
export const midpoints = (count) => times(count, (i) => (i + 0.5) / count);

/** From 10^start to 10^end in equal ratios, rounded so that a slider shows each value in full. */
export const powers = (start, end, steps) => grid(start, end, steps).map((e) => Number((10 ** e).toPrecision(3)));

/** Whole numbers from 1 to 10^end in nearly equal ratios. */
export const counts = (end, steps) => [...new Set(powers(0, end, steps).map(Math.round))];

export const zip = (xs, ys) => xs.map((x, i) => [x, ys[i]]);

export const meanSquaredError = (ys, predictions) => mean(ys.map((y, i) => (y - predictions[i]) ** 2));

/** The mean of f over [0, 1]. Eighteen nodes are exact for the square of a degree-15 polynomial. */
export const average = (f) => Mat.Numerics.GaussLegendre([0, 1], f, { n: 18 });

/** A repeatable source of standard normal draws (Park and Miller's generator). JSXGraph's takes no seed. */
export function normals(seed) {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => {
    state = (state * 48271) % modulus;
    return Mat.ndtri(state / modulus);
  };
}

/**
 * The right singular vectors of a design, and its squared singular values, by Jacobi's rotations.
 * JSXGraph's own `Jacobi` takes nothing larger than 3 × 3.
 */
export function spectrum(design) {
  const columns = transpose(design);
  const directions = Mat.identity(columns.length);
  const product = (i, j) => innerProduct(columns[i], columns[j]);
  // Convergence is quadratic, so ten sweeps are ample for 15 columns.
  for (let sweep = 0; sweep < 10; sweep++) {
    for (let j = 1; j < columns.length; j++) {
      for (let i = 0; i < j; i++) {
        const angle = Math.atan2(2 * product(i, j), product(i, i) - product(j, j)) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        const rotation = [
          [cos, sin],
          [-sin, cos],
        ];
        for (const vectors of [columns, directions]) {
          [vectors[i], vectors[j]] = Mat.matMatMult(rotation, [vectors[i], vectors[j]]);
        }
      }
    }
  }
  return { directions, strengths: columns.map((_, j) => product(j, j)) };
}
