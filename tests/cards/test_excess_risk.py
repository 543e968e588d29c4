from itertools import product

import numpy as np
from numpy.polynomial import Polynomial
from pytest import approx
from scipy.integrate import quad

from tests.cards import example
from tests.cards.support import draws, states

CARD = "excess-risk"
PILOT_NOISE = example.PILOT_Y - example.true_curve(example.PILOT_X)


def pilot_fit(degree):
    return Polynomial.fit(example.PILOT_X, example.PILOT_Y, degree)


def next_year_errors(degree):
    return (example.NEXT_YEAR_Y - pilot_fit(degree)(example.NEXT_YEAR_X)) ** 2


def risk(predict):
    misses = predict(example.YEAR_X) - example.true_curve(example.YEAR_X)
    return example.NOISE_VARIANCE + example.YEAR_WEIGHTS @ misses**2


def errors_of_the_mean(n):
    """Expected training MSE and risk of the sample mean, over every sample of n fair signs."""
    samples = np.array(list(product([-1, 1], repeat=n)))
    means = samples.mean(axis=1, keepdims=True)
    return np.mean((samples - means) ** 2), np.mean((np.array([-1, 1]) - means) ** 2)


def test_the_fit_beats_the_truth_in_training():
    fit_mse = np.mean((example.PILOT_Y - pilot_fit(5)(example.PILOT_X)) ** 2)
    states(CARD, np.mean(PILOT_NOISE**2), "0.03")
    [(_, answers)] = draws(CARD, "The fit against the truth")
    assert answers == approx([fit_mse, np.mean(PILOT_NOISE**2)])


def test_next_years_scores():
    cubic, quintic = next_year_errors(3), next_year_errors(5)
    states(CARD, cubic.mean(), "0.0411")
    states(CARD, quintic.mean(), "0.258")
    states(CARD, quintic.mean() / cubic.mean(), "6.27")
    assert quintic[0] / quintic.sum() == approx(0.8, abs=0.005)


def test_the_standard_error_of_the_cubics_score():
    errors = next_year_errors(3)
    standard_error = errors.std(ddof=1) / np.sqrt(len(errors))
    states(CARD, errors.std(ddof=1), "0.01909")
    states(CARD, standard_error, "0.00779")
    assert round((example.NOISE_VARIANCE - errors.mean()) / standard_error) == 6
    [(_, answers)] = draws(CARD, "Error bars on a test score")
    assert answers == approx([standard_error], rel=1e-3)


def test_true_risks():
    states(CARD, risk(pilot_fit(3)), "0.105")
    states(CARD, risk(pilot_fit(5)), "0.155")
    states(CARD, risk(pilot_fit(5)) / risk(pilot_fit(3)), "1.48")
    states(CARD, example.NOISE_VARIANCE + sum(example.bias_variance(3)), "0.106")


def test_the_best_members_risk_lies_between_training_error_and_risk():
    for n in range(2, 8):
        training, fresh = errors_of_the_mean(n)
        assert training < 1 < fresh


def test_any_predictor_pays_the_floor_plus_its_distance_from_the_conditional_mean():
    rng = np.random.default_rng(0)
    joint = rng.dirichlet(np.ones(12)).reshape(3, 4)
    y, guess = rng.normal(size=4), rng.normal(size=3)
    marginal = joint.sum(axis=1)
    mean = joint @ y / marginal
    floor = marginal @ (joint @ y**2 / marginal - mean**2)
    assert np.sum(joint * (y - guess[:, None]) ** 2) == approx(floor + marginal @ (mean - guess) ** 2)


def test_three_sources_of_error():
    for v, answers in draws(CARD, "Three sources of error"):
        assert v["R0"] + np.cumsum(answers) == approx([v["R1"], v["R2"], v["R3"]])
        assert min(answers[:2]) > 0
        assert v["R3"] >= v["R1"]


def test_predicting_with_a_constant():
    for v, answers in draws(CARD, "Predicting with a constant"):
        training, fresh = errors_of_the_mean(int(v["n"]))
        variance = v["t"] / training
        assert answers == approx([variance, variance * fresh])


def test_a_family_that_is_too_small():
    def risk_of(constant, b, sigma):
        return quad(lambda x: np.mean((b * x + np.array([-sigma, sigma]) - constant) ** 2) / 2, -1, 1)[0]

    for v, answers in draws(CARD, "A family that is too small"):
        assert answers == approx([min(risk_of(c, v["b"], v["sigma"]) for c in (-0.1, 0, 0.1))])
