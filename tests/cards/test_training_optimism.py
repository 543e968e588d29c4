import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.integrate import quad

from tests.cards import example
from tests.cards.support import draws, states

CARD = "training-optimism"


def fixed_errors(n, p, variance):
    """Expected MSE in training and on fresh responses, from the hat matrix of an actual design."""
    design = np.random.default_rng(0).normal(size=(int(n), int(p)))
    hat = design @ np.linalg.pinv(design)
    return variance * np.sum((np.eye(int(n)) - hat) ** 2) / n, variance * (1 + np.sum(hat**2) / n)


def new_row_error(n, p, variance, intercept=False):
    """Expected MSE on a new Gaussian row, from SciPy's inverse Wishart distribution."""
    mean_inverse = stats.invwishart(df=int(n) - intercept, scale=np.eye(int(p))).mean()
    return variance * (1 + intercept / n) * (1 + np.trace(mean_inverse))


@pytest.mark.parametrize("intercept", [False, True])
def test_the_new_row_formulas_match_actual_fits_on_correlated_features(intercept):
    rng = np.random.default_rng(1)
    n, p, runs = 14, 4, 8000
    mixing = rng.normal(size=(p, p))
    rows = rng.normal(size=(runs, n + 10, p)) @ mixing
    if intercept:
        rows = np.concatenate([np.ones((runs, n + 10, 1)), rows + 3], axis=2)
    training, new = rows[:, :n], rows[:, n:]
    weights = new @ np.linalg.solve(training.mT @ training, training.mT)
    assert 1 + np.mean(np.sum(weights**2, axis=2)) == approx(new_row_error(n, p, 1, intercept), rel=0.01)


def test_a_diagonal_entry_is_the_reciprocal_of_a_residual_sum_of_squares():
    z = np.random.default_rng(2).normal(size=(9, 4))
    [rss] = np.linalg.lstsq(z[:, 1:], z[:, 0])[1]
    assert np.linalg.inv(z.T @ z)[0, 0] == approx(1 / rss)


@pytest.mark.parametrize("k", [4, 21])
def test_the_chi_squared_moment(k):
    assert quad(lambda t: stats.chi2.pdf(t, k) / t, 0, np.inf)[0] == approx(1 / (k - 2))


def test_the_stations():
    n, p, variance = example.STATION_ROWS, example.STATION_FEATURES, example.STATION_NOISE_VARIANCE
    same, new = fixed_errors(n, p + 1, variance)[1], new_row_error(n, p, variance, intercept=True)
    states(CARD, same, "7.24")
    states(CARD, new, "22.0")
    states(CARD, new_row_error(n, p, variance), "20.8")
    assert round(new / same) == 3
    assert round(1 - new / 14.5, 1) == -0.5
    [(_, answers)] = draws(CARD, "A new station")
    assert answers == approx([same, new])


def test_degree_9_on_the_season():
    training, fresh = fixed_errors(30, 10, example.NOISE_VARIANCE)
    squared_bias, variance = example.bias_variance(9)
    assert squared_bias < 1e-6
    states(CARD, training, "0.0600")
    states(CARD, fresh, "0.120")
    states(CARD, example.NOISE_VARIANCE + squared_bias + variance, "0.124")


def test_three_errors_of_one_fit():
    [(_, answers)] = draws(CARD, "Three errors of one fit")
    assert answers == approx([*fixed_errors(100, 80, 1), new_row_error(100, 80, 1)])
    states(CARD, new_row_error(100, 80, 1), "5.21")


def test_through_the_origin():
    for v, answers in draws(CARD, "Through the origin"):
        sizes = v["n"], v["p"], v["v"]
        assert answers == approx([fixed_errors(*sizes)[0], new_row_error(*sizes)])


def test_with_an_intercept():
    for v, answers in draws(CARD, "With an intercept"):
        assert answers == approx([new_row_error(v["n"], v["p"], v["v"], intercept=True)])


def test_from_training_error_to_test_error():
    # The formula is checked at fractional sizes, so extend both errors as lines in p/n through actual designs.
    lines = np.polyfit([0.2, 0.5], [fixed_errors(10, p, 1) for p in (2, 5)], 1)
    for v, answers in draws(CARD, "From training error to test error"):
        training, fresh = np.polyval(lines, v["p"] / v["n"])
        assert answers == approx([v["t"] * fresh / training])
