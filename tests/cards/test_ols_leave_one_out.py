import numpy as np
from pytest import approx

from tests.cards.regression import INPUTS, RESPONSES, design, fit, hat, line, residuals, rss
from tests.cards.support import draws, states

CARD = "ols-leave-one-out"


def without(x, y, row):
    return fit(np.delete(x, row, axis=0), np.delete(y, row))


def left_out(x, y):
    return np.array([y[row] - x[row] @ without(x, y, row) for row in range(len(y))])


def refitted_prediction(response, fitted, leverage):
    """Build two rows, the first as described, and predict it from the second."""
    x = np.sqrt([[leverage], [1 - leverage]])
    own, other = hat(x)[0]
    assert own == approx(leverage)
    return x[0] @ without(x, np.array([response, (fitted - own * response) / other]), 0)


def test_the_three_point_line():
    x = line(INPUTS)
    misses = left_out(x, RESPONSES)
    assert misses == approx([-1, 0.5, -1])
    states(CARD, np.mean(misses**2), "0.75")
    states(CARD, rss(x, RESPONSES) / 3, "0.0556")
    assert draws(CARD, "Three points, each left out")[0][1] == approx([misses[0], np.mean(misses**2)])


def test_the_shortcut_equals_refitting():
    x, y = design(8, 3), np.arange(8.0) ** 2
    misses, leverages = left_out(x, y), hat(x).diagonal()
    assert misses == approx(residuals(x, y) / (1 - leverages))
    assert fit(x, y) - without(x, y, 0) == approx(np.linalg.solve(x.T @ x, x[0]) * misses[0])
    assert np.linalg.det(x[1:].T @ x[1:]) == approx(np.linalg.det(x.T @ x) * (1 - leverages[0]))


def test_an_outlier_with_a_small_residual():
    states(CARD, 0.1 - refitted_prediction(0.1, 0, 0.99), "10")


def test_which_error_to_report():
    test_by_validation = {0.30: 0.31, 0.22: 0.27, 0.25: 0.24}
    assert draws(CARD, "Which error to report")[0][1] == approx([test_by_validation[min(test_by_validation)]])


def test_a_prediction_without_the_row():
    for v, answers in draws(CARD, "A prediction without the row"):
        assert answers == approx([refitted_prediction(v["y"], v["f"], v["h"])])


def test_predicting_with_the_mean():
    for v, answers in draws(CARD, "Predicting with the mean"):
        y = np.arange(v["n"]) ** 2.0
        y *= np.sqrt(v["t"] / y.var())
        assert answers == approx([np.mean(left_out(design(v["n"], 1), y) ** 2)])


def test_how_far_a_row_pulls_its_own_prediction():
    for v, answers in draws(CARD, "How far a row pulls its own prediction"):
        assert answers == approx([5 - refitted_prediction(5 + v["u"], 5, v["h"])])
