// A polynomial of any degree through 12 noisy points of a sine.

import { grid, meanSquaredError, midpoints, normals, zip } from "./numerics.js";
import { AXES, NOISE, Polynomials, readings, truth } from "./sine.js";

const XS = midpoints(12);

export function build(panel) {
  const plot = panel.plot({ description: "Twelve noisy points of a sine, and the polynomial fitted to them", ...AXES });
  plot.graph("ink dashed", "True curve")(truth);
  const fitted = plot.graph("accent", "Fit");
  const points = plot.dots("ink", "Training points");
  panel.note("Twelve points of sin 2πx, with noise of variance 0.09. Test inputs are uniform on [0, 1].");

  const normal = normals(1699996);
  let ys = readings(XS, normal);
  const degree = panel.slider("Degree", grid(0, 11, 11), 1, String);
  panel.button("Redraw the noise", () => {
    ys = readings(XS, normal);
  });

  panel.run(() => {
    const { curve, error } = new Polynomials(XS, degree.value).fit(ys);
    fitted(curve);
    points(zip(XS, ys));
    return {
      "Training MSE": meanSquaredError(ys, XS.map(curve)),
      "Test MSE": NOISE ** 2 + error,
      "Residual df": String(XS.length - degree.value - 1),
    };
  });
}
