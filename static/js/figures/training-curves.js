// Gradient descent on a linear model with nearly as many features as rows.

import { counts, innerProduct, matVecMult, meanSquaredError, normals, times, transpose } from "./numerics.js";

const FEATURES = 30;
const STEPS = 5000;
const STEP_SIZE = 0.005;
const NOISE = 0.5;
// Feature j has standard deviation 1/j, and only the first four carry signal.
const TRUE_WEIGHTS = times(FEATURES, (j) => (j < 4 ? 1 : 0));

function sample(rows, normal) {
  const design = times(rows, () => times(FEATURES, (j) => normal() / (j + 1)));
  return { design, ys: design.map((row) => innerProduct(row, TRUE_WEIGHTS) + NOISE * normal()) };
}

/** Both losses after each step, starting from zero weights. */
function train() {
  const normal = normals(1233334);
  const training = sample(40, normal);
  const validation = sample(200, normal);
  const columns = transpose(training.design);
  let weights = times(FEATURES, () => 0);
  const loss = ({ design, ys }) => meanSquaredError(ys, matVecMult(design, weights));
  return times(STEPS, (index) => {
    const residuals = matVecMult(training.design, weights).map((fitted, i) => training.ys[i] - fitted);
    weights = weights.map((weight, j) => weight + STEP_SIZE * innerProduct(columns[j], residuals));
    return { step: index + 1, training: loss(training), validation: loss(validation) };
  });
}

export function build(panel) {
  const history = train();
  const best = history.reduce((lowest, now) => (now.validation < lowest.validation ? now : lowest));
  const plot = panel.plot({
    description: "Training loss keeps falling, while validation loss falls to a minimum and then rises",
    x: { title: "Steps of gradient descent", range: [1, STEPS], ticks: [1, 10, 100, 1000], log: true },
    y: { title: "Loss (MSE)", range: [0, 1.3], ticks: [0, 0.4, 0.8, 1.2] },
  });
  const cursor = plot.rule("grey thin");
  plot.curve("ink dashed", "Training")(history.map(({ step, training }) => [step, training]));
  plot.curve("accent", "Validation")(history.map(({ step, validation }) => [step, validation]));
  plot.rule("warn dotted")(best.step);
  plot.dots("warn square large", "Stopping point")([[best.step, best.validation]]);
  const trainingDot = plot.dots("ink");
  const validationDot = plot.dots("accent");
  panel.note("A linear model with 30 features, fitted to 40 rows and validated on 200.");

  const stops = [...counts(4, 96).filter((count) => count < STEPS), STEPS];
  const step = panel.slider("Step", stops, 10, String);
  panel.button("Go to the stopping point", () => {
    step.value = best.step;
  });

  panel.run(() => {
    const { training, validation } = history[step.value - 1];
    cursor(step.value);
    trainingDot([[step.value, training]]);
    validationDot([[step.value, validation]]);
    return { "Training loss": training, "Validation loss": validation, "Best step": String(best.step) };
  });
}
