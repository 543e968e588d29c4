from functools import partial

import numpy as np
import pytest

from tests.cards import example, support

states = partial(support.states, "loocv-gcv")
draws = partial(support.draws, "loocv-gcv")

LINE = np.column_stack([np.ones(6), example.PILOT_MONTHS])


def hat(design, penalty):
    return design @ np.linalg.solve(design.T @ design + penalty, design.T)


def refitted_residuals(design, y, penalty):
    residuals = []
    for i in range(len(y)):
        rest = np.delete(design, i, axis=0)
        weights = np.linalg.solve(rest.T @ rest + penalty, rest.T @ np.delete(y, i))
        residuals.append(y[i] - design[i] @ weights)
    return np.array(residuals)


def held_out_residual(response, fitted, leverage):
    """Build a two-row ridge fit whose first row has these values, and refit without that row."""
    design, penalty = np.array([[np.sqrt(2 * leverage / (1 - leverage))], [1]]), np.eye(1)
    own, other = hat(design, penalty)[0]
    assert own == pytest.approx(leverage)
    return refitted_residuals(design, np.array([response, (fitted - own * response) / other]), penalty)[0]


@pytest.mark.parametrize("strength", [0.316, 5.62])
def test_the_shortcut_matches_refitting_ridge_with_a_free_intercept(strength):
    y = np.random.default_rng(0).normal(size=30)
    design = np.column_stack([np.ones(30), example.season_design()])
    smoother = example.smoother(penalty=strength)
    refitted = refitted_residuals(design, y, strength * np.diag([0] + [1] * 15))
    assert (y - smoother @ y) / (1 - np.diag(smoother)) == pytest.approx(refitted)


def test_the_line_on_the_pilot_days():
    smoother = hat(LINE, 0)
    for leverage, figure in zip(np.diag(smoother), ["0.524", "0.295", "0.181", "0.181", "0.295", "0.524"], strict=True):
        states(leverage, figure)
    states(smoother[0, 0], "0.5238")
    states((example.PILOT_Y - smoother @ example.PILOT_Y)[0], "-0.2714")
    refitted = refitted_residuals(LINE, example.PILOT_Y, 0)
    states(refitted[0], "-0.570")
    states(np.mean(refitted**2), "0.258")
    [(_, answers)] = draws("The first pilot day")
    assert answers == pytest.approx([refitted[0]], rel=5e-4)


def test_the_mean_on_the_pilot_days():
    error = np.mean(refitted_residuals(np.ones((6, 1)), example.PILOT_Y, 0) ** 2)
    states(example.PILOT_Y.var(), "0.5467")
    states(error, "0.787")
    [(_, answers)] = draws("Predicting with the mean")
    assert answers == pytest.approx([error])


def test_gcv_undercounts_the_edge_days():
    leverages = np.diag(example.smoother(penalty=10**-0.5))
    states(leverages[0], "0.983")
    states(leverages.mean(), "0.512")
    states(1 / (1 - leverages[0]), "57")
    states(1 / (1 - leverages.mean()), "2.05")
    for penalty, figure in [(10**-0.5, "0.248"), (example.SEASON_LAMBDA, "0.137")]:
        states(example.NOISE_VARIANCE + sum(example.bias_variance(penalty=penalty)), figure)


def test_one_row_left_out():
    for v, answers in draws("One row left out"):
        assert answers == pytest.approx([held_out_residual(v["y"], v["y"] - v["r"], v["h"])])


def test_gcv_is_the_refitted_error_when_leverages_are_equal():
    rng = np.random.default_rng(0)
    for v, answers in draws("GCV from a summary"):
        rows = int(v["n"])
        # One weight for each pair of rows makes the leverages equal, and the penalty sets their sum.
        design = np.kron(np.eye(rows // 2), np.ones((2, 1)))
        penalty = (rows / v["k"] - 2) * np.eye(rows // 2)
        smoother, y = hat(design, penalty), rng.normal(size=rows)
        y *= np.sqrt(v["R"]) / np.linalg.norm(y - smoother @ y)
        assert np.trace(smoother) == pytest.approx(v["k"])
        assert answers == pytest.approx([np.mean(refitted_residuals(design, y, penalty) ** 2)])


def test_the_shortcut_gives_knn_one_neighbour_too_few():
    def predict(x, y, k):
        return y[np.argsort(abs(x))[:k]].mean()

    x = np.array([0, 1, -2, 3, 9])
    for v, answers in draws("A row and its neighbours"):
        y = np.array([v["y0"], v["y1"], v["y2"], v["y3"], 100])
        assert answers == pytest.approx([y[0] - predict(x[1:], y[1:], 3)])
        assert (y[0] - predict(x, y, 3)) / (1 - 1 / 3) == pytest.approx(y[0] - predict(x[1:], y[1:], 2))


def test_the_prediction_as_a_formula():
    for v, answers in draws("The held-out prediction, as a formula"):
        assert answers == pytest.approx([v["y"] - held_out_residual(v["y"], v["f"], v["h"])])
