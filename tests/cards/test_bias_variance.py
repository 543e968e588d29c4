from itertools import product

import numpy as np
import pytest
from pytest import approx

from tests.cards import example
from tests.cards.support import draws, states

CARD = "bias-variance"
NOISE = example.NOISE_VARIANCE
SIGNS = np.array([-1, 1])


def parts(x, degree, days):
    """The bias and variance of a polynomial fit at x."""
    weights = np.vander([2 * x - 1], degree + 1)[0] @ np.linalg.pinv(np.vander(2 * days - 1, degree + 1))
    return weights @ example.true_curve(days) - example.true_curve(x), NOISE * weights @ weights


def enumerated_july_error(degree):
    """Refit on every pattern of two-point noise, and score on both values of the new day."""
    noise = np.sqrt(NOISE) * np.array(list(product(SIGNS, repeat=6)))
    fits = np.polyfit(example.PILOT_X, (example.true_curve(example.PILOT_X) + noise).T, degree)
    new_day = example.true_curve(example.JULY_20) + np.sqrt(NOISE) * SIGNS
    return np.mean((new_day[:, None] - np.polyval(fits, example.JULY_20)) ** 2)


@pytest.mark.parametrize(
    ("degree", "squared_bias", "variance", "error"),
    [
        (0, "0.750", "0.0150", "0.855"),
        (1, "0.274", "0.0201", "0.384"),
        (3, "0.00127", "0.0518", "0.143"),
        (5, "0.0000014", "0.0831", "0.173"),
    ],
)
def test_the_july_table(degree, squared_bias, variance, error):
    bias, spread = parts(example.JULY_20, degree, example.PILOT_X)
    states(CARD, bias**2, squared_bias)
    states(CARD, spread, variance)
    states(CARD, enumerated_july_error(degree), error)
    assert NOISE + bias**2 + spread == approx(enumerated_july_error(degree))


def test_the_line_on_july_20():
    bias, _ = parts(example.JULY_20, 1, example.PILOT_X)
    truth = example.true_curve(example.JULY_20)
    assert np.polyfit(example.PILOT_MONTHS - 6, example.true_curve(example.PILOT_X), 1) == approx([-12 / 70, 0])
    states(CARD, truth, "0.866")
    states(CARD, truth + bias, "0.343")
    states(CARD, bias, "-0.523")
    [(_, answers)] = draws(CARD, "The line on July 20")
    assert answers == approx([bias**2, enumerated_july_error(1)], rel=1e-3)


def test_the_observed_predictions():
    for degree, figure in [(3, "0.791"), (5, "0.801")]:
        states(CARD, np.polyval(np.polyfit(example.PILOT_X, example.PILOT_Y, degree), example.JULY_20), figure)


def test_the_season_table():
    for degree, variance, error in [(1, "0.00600", "0.292"), (3, "0.0121", "0.106"), (15, "0.278", "0.368")]:
        squared_bias, spread = example.bias_variance(degree)
        states(CARD, spread, variance)
        states(CARD, NOISE + squared_bias + spread, error)
    states(CARD, example.bias_variance(1)[0], "0.196")
    states(CARD, example.bias_variance(3)[0], "0.0044")
    assert example.bias_variance(15)[0] < 1e-9


def test_the_peak_and_the_edge():
    for x, variance, squared_bias in [(0.25, "0.0372", "0.272"), (0.99, "1.71", "0.767")]:
        states(CARD, parts(x, 15, example.SEASON_X)[1], variance)
        states(CARD, parts(x, 1, example.SEASON_X)[0] ** 2, squared_bias)


def test_variance_helps_a_classifier_that_is_usually_wrong():
    joint = np.outer([0.2, 0.8], [0.7, 0.3])
    states(CARD, 1 - np.trace(joint), "0.62")


def test_three_possible_fits():
    for v, answers in draws(CARD, "Three possible fits"):
        fits = np.array([v["p1"], v["p2"], v["p3"]])
        responses = v["f"] + np.sqrt(v["v"]) * SIGNS
        assert len(set(fits)) == 3
        assert answers == approx([(fits.mean() - v["f"]) ** 2, fits.var(), np.mean((responses[:, None] - fits) ** 2)])


def test_a_new_row_and_an_old_one():
    for v, answers in draws(CARD, "A new row and an old one"):
        rows = v["mu"] + np.sqrt(v["v"]) * np.array(list(product(SIGNS, repeat=int(v["n"]) + 1)))
        predictions = v["c"] * rows[:, 1:].mean(axis=1)
        assert answers == approx([np.mean((rows[:, column] - predictions) ** 2) for column in (0, 1)])


def test_a_shrunken_mean():
    for v, answers in draws(CARD, "A shrunken mean"):
        responses = v["mu"] + v["sigma"] * SIGNS
        averages = v["mu"] + v["sigma"] / np.sqrt(v["n"]) * SIGNS
        assert answers == approx([np.mean((responses[:, None] - v["c"] * averages) ** 2)])
