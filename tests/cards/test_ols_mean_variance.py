import numpy as np
from pytest import approx

from tests.cards.regression import INPUTS, design, fit, line, noise, with_gram
from tests.cards.support import draws, states

CARD = "ols-mean-variance"


def refits(x, variance):
    """The weights fitted to each noise vector, when every true coefficient is 1."""
    return fit(x, x.sum(axis=1, keepdims=True) + noise(len(x), variance))


def covariance(x, variance):
    return np.cov(refits(x, variance), bias=True)


def test_the_mean_and_covariance_need_no_gaussian_noise():
    x = design(8, 3)
    assert refits(x, 2).mean(axis=1) == approx([1, 1, 1])
    assert covariance(x, 2) == approx(2 * np.linalg.inv(x.T @ x))


def test_the_three_point_line():
    c = covariance(line(INPUTS), 0.09)
    assert c == approx(0.09 / 6 * np.array([[14, -6], [-6, 3]]))
    states(CARD, c[0, 0], "0.21")
    states(CARD, c[1, 1], "0.045")
    assert draws(CARD, "How well three points fix a line")[0][1] == approx(c.diagonal())


def test_correlation_inflates_the_variance():
    states(CARD, covariance(with_gram([[1, 0.9], [0.9, 1]]), 1)[0, 0], "5.26")
    states(CARD, covariance(with_gram([[1, 0.99], [0.99, 1]]), 1)[0, 0], "50")


def test_another_linear_unbiased_estimator_has_more_variance():
    x = design(8, 3)
    rival = fit(x[:5], np.eye(8)[:5])
    extra = rival - fit(x, np.eye(8))
    assert np.cov(rival @ noise(8, 1), bias=True) == approx(covariance(x, 1) + extra @ extra.T)


def test_the_slope_from_spaced_inputs():
    for v, answers in draws(CARD, "The slope from spaced inputs"):
        assert answers == approx([covariance(line(v["c"] + v["h"] * np.array([-1, 0, 1])), v["v"])[1, 1]])


def test_two_features_that_overlap():
    for v, answers in draws(CARD, "Two features that overlap"):
        assert answers == approx(covariance(with_gram([[v["a"], v["b"]], [v["b"], v["c"]]]), v["v"])[0])


def test_the_price_of_correlation():
    for v, answers in draws(CARD, "The price of correlation"):
        assert answers == approx([covariance(with_gram([[1, v["rho"]], [v["rho"], 1]]), v["sigma"] ** 2)[0, 0]])
