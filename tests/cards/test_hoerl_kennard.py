import numpy as np
import sympy
from pytest import approx
from scipy.optimize import minimize_scalar

from tests.cards.example import NOISE_VARIANCE, PILOT_MONTHS, PILOT_X, SEASON_LAMBDA, bias_variance, true_curve
from tests.cards.penalised import design_with, ridge
from tests.cards.support import draws, states

CARD = "hoerl-kennard"


def error(d2, theta, noise, penalty):
    """One coefficient's mean squared error, from refitting on two equally likely noises."""
    design = design_with([[d2]])
    responses = design * theta + np.sqrt(noise) * np.array([[-1, 1]])
    return np.mean((ridge(design, responses, penalty) - theta) ** 2)


def best(d2, theta, noise):
    found = minimize_scalar(lambda penalty: error(d2, theta, noise, penalty), bounds=(0, 30), options={"xatol": 1e-7})
    return found.x, found.fun


def test_bias_covariance_and_their_sum():
    rng = np.random.default_rng(0)
    x, beta, noise, penalty = rng.normal(size=(8, 3)), rng.normal(size=3), 0.7, 1.5
    fit = ridge(x, np.eye(8), penalty)
    bias, covariance = fit @ x @ beta - beta, noise * fit @ fit.T
    inverse = np.linalg.inv(x.T @ x + penalty * np.eye(3))
    assert bias == approx(-penalty * inverse @ beta)
    assert covariance == approx(noise * inverse @ x.T @ x @ inverse)
    _, d, vt = np.linalg.svd(x)
    terms = (penalty**2 * (vt @ beta) ** 2 + noise * d**2) / (d**2 + penalty) ** 2
    assert bias @ bias + np.trace(covariance) == approx(terms.sum())
    assert np.sum((x @ bias) ** 2) + np.trace(x @ covariance @ x.T) == approx(d**2 @ terms)


def test_the_slope_and_the_minimum():
    d, theta, sigma, penalty = sympy.symbols("d theta sigma lambda", positive=True)
    term = (penalty**2 * theta**2 + sigma**2 * d**2) / (d**2 + penalty) ** 2
    slope = term.diff(penalty)
    assert sympy.cancel(slope - 2 * d**2 * (penalty * theta**2 - sigma**2) / (d**2 + penalty) ** 3) == 0
    assert slope.subs(penalty, 0) == -2 * sigma**2 / d**4
    least = sigma**2 * theta**2 / (sigma**2 + d**2 * theta**2)
    assert sympy.cancel(term.subs(penalty, sigma**2 / theta**2) - least) == 0


def test_the_pilot_slope():
    theta = np.polyfit(PILOT_MONTHS, true_curve(PILOT_X), 1)[0]
    assert theta == approx(-12 / 70)
    penalty, least = best(70, theta, NOISE_VARIANCE)
    plain = error(70, theta, NOISE_VARIANCE, 0)
    states(CARD, penalty, "3.0625")
    states(CARD, plain, "0.001286")
    states(CARD, least, "0.001232")
    states(CARD, 100 * (1 - least / plain), "4.2")
    states(CARD, 1e5 * (error(70, theta, NOISE_VARIANCE, 1e-5) - plain) / 1e-5, "-3.67")
    for _, answers in draws(CARD, "The slope on the pilot days"):
        assert answers == approx([penalty, plain, least], rel=1e-5)


def test_the_season():
    bias, variance = bias_variance()
    assert bias < 1e-6
    states(CARD, variance, "0.278")
    states(CARD, NOISE_VARIANCE + bias + variance, "0.368")
    bias, variance = bias_variance(penalty=SEASON_LAMBDA)
    states(CARD, bias, "0.0123")
    states(CARD, variance, "0.0348")
    states(CARD, NOISE_VARIANCE + bias + variance, "0.137")


def test_the_unit_direction():
    for _, answers in draws(CARD, "A direction of unit strength"):
        assert answers == approx(best(1, 1, 0.25), rel=1e-5)
        states(CARD, answers[1], "0.20")


def test_the_two_kinds_of_error():
    for v, answers in draws(CARD, "Two kinds of error"):
        coefficient = error(v["d2"], v["theta"], v["v"], v["lambda"])
        assert answers == approx([coefficient, v["d2"] * coefficient])


def test_the_largest_gain():
    for v, answers in draws(CARD, "The most that ridge can gain"):
        penalty, least = best(v["d2"], v["theta"], v["v"])
        assert answers == approx([penalty, 1 - least / error(v["d2"], v["theta"], v["v"], 0)], rel=1e-5)


def test_the_error_formula():
    for v, answers in draws(CARD, "The error along one direction"):
        assert answers == approx([error(v["d"] ** 2, v["theta"], v["sigma"] ** 2, v["lambda"])])


def test_collinearity_alone_leaves_ridge_little_test_error_to_remove():
    rows, covariance = 100, np.array([[1, 0.999], [0.999, 1]])
    x = np.random.default_rng(0).multivariate_normal([0, 0], covariance, size=rows)
    fit = ridge(x, np.eye(rows), 0)
    weight_variance = fit @ fit.T
    assert np.trace(weight_variance) > 5
    assert np.trace(covariance @ weight_variance) == approx(2 / rows, rel=0.3)
