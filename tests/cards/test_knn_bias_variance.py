import numpy as np
import pytest
from numpy.polynomial import Polynomial
from pytest import approx

from tests.cards import example
from tests.cards.support import draws, states

CARD = "knn-bias-variance"
NOISE = example.NOISE_VARIANCE
PEAK = 0.25
GRID = np.arange(-12, 13)


def knn(curve, inputs, x, k, variance=NOISE):
    """The bias and variance at x, from the weights on the k nearest inputs."""
    weights = (np.abs(inputs - x).argsort().argsort() < k) / k
    return weights @ curve(inputs) - curve(x), variance * weights @ weights


def on_the_season(x, k):
    return knn(example.true_curve, example.SEASON_X, x, k)


def on_the_peaks_parabola(k):
    return knn(Polynomial([1, 0, -39.5 / 2]), GRID / 30, 0, k)


def excess(bias, variance):
    return bias**2 + variance


@pytest.mark.parametrize(
    ("k", "squared_bias", "variance", "total"),
    [
        (3, "0.00021", "0.0300", "0.0302"),
        (5, "0.00188", "0.0180", "0.0199"),
        (7, "0.00731", "0.0129", "0.0202"),
        (9, "0.0196", "0.0100", "0.0296"),
    ],
)
def test_the_table_at_the_peak(k, squared_bias, variance, total):
    bias, spread = on_the_season(PEAK, k)
    states(CARD, bias**2, squared_bias)
    states(CARD, spread, variance)
    states(CARD, excess(bias, spread), total)


def test_the_curvature_and_the_exact_biases():
    curvature = np.diff(example.true_curve(PEAK + 1e-4 * np.array([-1, 0, 1])), 2)[0] / 1e-8
    states(CARD, curvature, "-39.5")
    states(CARD, on_the_peaks_parabola(3)[0] / 2, "-0.00731")
    states(CARD, on_the_season(PEAK, 5)[0], "-0.0433")
    states(CARD, on_the_season(example.SEASON_X[-1], 5)[0], "-0.374")
    states(CARD, excess(*on_the_season(PEAK, 1)), "0.0900")


def test_five_is_best_only_among_odd_values():
    assert min(range(1, 30, 2), key=lambda k: excess(*on_the_season(PEAK, k))) == 5
    states(CARD, excess(*on_the_season(PEAK, 5)), "0.01988")
    states(CARD, excess(*on_the_season(PEAK, 6)), "0.01961")
    year = (np.arange(1200) + 0.5) / 1200
    for k, figure in [(5, "0.1219"), (4, "0.1208")]:
        states(CARD, NOISE + np.mean([excess(*on_the_season(x, k)) for x in year]), figure)


def test_the_width_of_a_neighbourhood_in_ten_dimensions():
    states(CARD, 100 * 0.01 ** (1 / 10), "63")


def test_the_june_peak():
    bias, variance = on_the_peaks_parabola(5)
    states(CARD, bias, "-0.0439")
    [(_, answers)] = draws(CARD, "The June peak")
    assert answers == approx([bias, excess(bias, variance)])


def test_how_many_neighbours():
    errors = {k: excess(*on_the_peaks_parabola(k)) for k in range(1, 25, 2)}
    best = min(errors, key=errors.get)
    states(CARD, errors[7], "0.0206")
    states(CARD, NOISE + errors[best], "0.110")
    [(_, answers)] = draws(CARD, "How many neighbours")
    assert answers == approx([best, NOISE + errors[best]])


def test_on_a_parabola():
    for v, answers in draws(CARD, "On a parabola"):
        assert answers == approx(list(knn(Polynomial([10, 0, -v["a"]]), GRID * v["h"], 0, v["k"], v["v"])))


def test_at_the_last_input():
    for v, answers in draws(CARD, "At the last input"):
        inputs = GRID * v["h"]
        assert answers == approx([knn(Polynomial([1, v["g"]]), inputs, inputs[-1], v["k"])[0]])


def test_the_whole_error_curve():
    # The formula is checked at fractional m, so interpolate the bias and the precision between whole values.
    sides = np.arange(6)
    for v, answers in draws(CARD, "The whole error curve"):
        noise = v["sigma"] ** 2
        bias, variance = np.transpose(
            [knn(Polynomial([0, 0, v["a"]]), GRID * v["h"], 0, 2 * m + 1, noise) for m in sides]
        )
        expected = noise + Polynomial.fit(sides, bias, 5)(v["m"]) ** 2 + 1 / np.interp(v["m"], sides, 1 / variance)
        assert answers == approx([expected])
