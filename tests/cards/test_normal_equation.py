import numpy as np
from pytest import approx

from tests.cards.regression import INPUTS, RESPONSES, design, fit, line, residuals, rss, with_gram
from tests.cards.support import draws, states

CARD = "normal-equation"


def test_the_three_point_line():
    x = line(INPUTS)
    intercept, slope = fit(x, RESPONSES)
    states(CARD, intercept, "0.667")
    states(CARD, slope, "0.5")
    assert (x.T @ x).tolist() == [[3, 6], [6, 14]]
    assert (x.T @ RESPONSES).tolist() == [5, 11]
    assert 6 * residuals(x, RESPONSES) == approx([-1, 2, -1])
    assert draws(CARD, "A line through three points")[0][1] == approx([intercept, slope])


def test_other_weights_add_a_square_to_the_loss():
    x, y, other = design(8, 3), np.arange(8.0) ** 2, np.array([1.0, -2.0, 3.0])
    best = np.linalg.solve(x.T @ x, x.T @ y)
    assert best == approx(fit(x, y))
    assert np.sum((y - x @ other) ** 2) == approx(rss(x, y) + np.sum((x @ (best - other)) ** 2))


def test_the_gram_matrix_squares_the_condition_number():
    x = design(8, 3)
    assert np.linalg.cond(x.T @ x) == approx(np.linalg.cond(x) ** 2)


def test_three_evenly_spaced_inputs():
    for v, answers in draws(CARD, "Three evenly spaced inputs"):
        assert answers == approx(fit(line(v["c"] + np.array([-1, 0, 1])), [v["y1"], v["y2"], v["y3"]]))


def test_two_overlapping_features():
    for v, answers in draws(CARD, "Two overlapping features"):
        x = with_gram([[v["a"], v["b"]], [v["b"], v["c"]]])
        assert answers == approx(fit(x, np.linalg.solve(x.T, [v["u"], v["v"]])))


def test_the_slope_from_four_averages():
    for v, answers in draws(CARD, "The slope from four averages"):
        inputs = v["a"] + np.sqrt(v["c"] - v["a"] ** 2) * np.array([-1, 1])
        responses = np.linalg.solve(line(inputs).T / 2, [v["b"], v["d"]])
        assert answers == approx([np.diff(responses)[0] / np.diff(inputs)[0]])
