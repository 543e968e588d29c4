import numpy as np
from pytest import approx

from tests.cards.regression import INPUTS, RESPONSES, design, hat, line, mean_rss, noise, residual_df, residuals, rss
from tests.cards.support import draws, states

CARD = "expected-rss"


def fresh_mse(rows, columns, variance):
    fitted_noise = hat(design(rows, columns)) @ noise(rows, variance)
    return np.mean((noise(rows, variance)[:, :, None] - fitted_noise[:, None, :]) ** 2)


def test_ten_coefficients_on_thirty_rows():
    expected = mean_rss(30, 10, 0.09)
    states(CARD, expected, "1.8")
    states(CARD, expected / 30, "0.06")
    states(CARD, fresh_mse(30, 10, 0.09), "0.12")
    assert draws(CARD, "Ten coefficients on thirty rows")[0][1] == approx([expected, expected / 30])


def test_the_three_point_line():
    observed = rss(line(INPUTS), RESPONSES)
    states(CARD, observed / mean_rss(3, 2), "0.167")
    states(CARD, observed / 3, "0.0556")


def test_the_sensor():
    states(CARD, mean_rss(50, 40) / 50, "0.2")
    states(CARD, fresh_mse(50, 40, 1), "1.8")


def test_a_wrong_model_adds_its_misfit():
    x, truth = design(8, 3), np.arange(8.0) ** 2
    assert rss(x, truth[:, None] + noise(8, 2)).mean() == approx((8 - 3) * 2 + rss(x, truth))


def test_the_covariance_of_the_residuals():
    x = design(8, 3)
    assert np.cov(residuals(x, noise(8, 2)), bias=True) == approx(2 * (np.eye(8) - hat(x)))


def test_five_epochs():
    assert draws(CARD, "Five epochs")[0][1] == approx([1 + np.argmin([1.0, 0.75, 0.6, 0.65, 0.8])])


def test_the_noise_behind_a_fit():
    for v, (estimate,) in draws(CARD, "The noise behind a fit"):
        assert mean_rss(v["n"], v["k"] + 1, estimate) == approx(v["S"])


def test_adding_useless_columns():
    for v, answers in draws(CARD, "Adding useless columns"):
        x = design(v["n"], v["p"] + v["m"])
        signal = x[:, : int(v["p"])].sum(axis=1, keepdims=True)
        assert answers == approx([np.mean(residuals(x, signal + noise(v["n"], v["v"])) ** 2)])


def test_training_error_in_general():
    for v, answers in draws(CARD, "Training error in general"):
        assert answers == approx([v["sigma"] ** 2 * residual_df(v["n"], v["p"]) / v["n"]])
