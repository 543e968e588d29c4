import numpy as np
from pytest import approx
from scipy.optimize import minimize_scalar

from tests.cards.example import (
    STATION_COVARIANCE,
    STATION_FEATURES,
    STATION_NOISE_VARIANCE,
    STATION_PRIOR_VARIANCE,
    STATION_ROWS,
)
from tests.cards.penalised import ridge
from tests.cards.support import draws, states

CARD = "bayes-ridge"


def posterior(xx, xy, noise, prior):
    """One weight's posterior mean and variance, by summing likelihood times prior over a grid."""
    grid = np.linspace(-15, 15, 3001)
    log_density = -(xx * grid**2 - 2 * xy * grid) / (2 * noise) - grid**2 / (2 * prior)
    density = np.exp(log_density - log_density.max())
    mean = np.average(grid, weights=density)
    return mean, np.average((grid - mean) ** 2, weights=density)


def best_penalty(d2, noise, prior):
    """The penalty with the least error along one direction, averaged over the prior."""

    def error(penalty):
        fraction = d2 / (d2 + penalty)
        return (1 - fraction) ** 2 * prior + fraction**2 * noise / d2

    return minimize_scalar(error, bounds=(0, 1000)).x


def station_risks(penalties, designs):
    """Test MSE at each penalty: exact over the weights, the noise and the new row, and averaged over seeded designs."""
    rng = np.random.default_rng(0)
    root = np.linalg.cholesky(STATION_COVARIANCE)
    penalties = np.array(penalties)[:, None]
    excess = []
    for _ in range(designs):
        x = rng.normal(size=(STATION_ROWS, STATION_FEATURES)) @ root.T
        d2, v = np.linalg.eigh(x.T @ x)
        errors = (penalties**2 * STATION_PRIOR_VARIANCE + STATION_NOISE_VARIANCE * d2) / (d2 + penalties) ** 2
        excess.append(errors @ ((root.T @ v) ** 2).sum(axis=0))
    return STATION_NOISE_VARIANCE + np.mean(excess, axis=0)


def test_conditioning_the_joint_gaussian_gives_ridge():
    rng = np.random.default_rng(0)
    x, y, noise, prior = rng.normal(size=(5, 3)), rng.normal(size=5), 2.0, 0.4
    gain = prior * x.T @ np.linalg.inv(prior * x @ x.T + noise * np.eye(5))
    covariance = prior * (np.eye(3) - gain @ x)
    assert gain @ y == approx(ridge(x, y, noise / prior))
    assert covariance == approx(noise * np.linalg.inv(x.T @ x + noise / prior * np.eye(3)))


def test_the_stations_risks():
    figures = {8: "6.30", 40: "5.3", 80: "5.21", 160: "5.3", 800: "6.24"}
    risks = station_risks(list(figures), designs=200)
    for risk, figure in zip(risks, figures.values(), strict=True):
        # The average over designs has no closed form, so allow for sampling error.
        assert risk == approx(float(figure), rel=0.005)
        states(CARD, float(figure), figure)
    assert list(figures)[risks.argmin()] == 80
    for penalty, excess in [(8, "2.30"), (80, "1.21"), (800, "2.24")]:
        states(CARD, float(figures[penalty]) - STATION_NOISE_VARIANCE, excess)


def test_the_stations_baselines():
    inflation = STATION_FEATURES / (STATION_ROWS - STATION_FEATURES - 1)
    states(CARD, STATION_NOISE_VARIANCE * (1 + inflation), "20.8")
    states(CARD, STATION_NOISE_VARIANCE + STATION_PRIOR_VARIANCE * np.trace(STATION_COVARIANCE), "8.0")


def test_the_number_is_best_in_every_direction():
    for _, (penalty,) in draws(CARD, "The penalty for the stations"):
        for d2 in [1, 30, 400]:
            assert penalty == approx(best_penalty(d2, STATION_NOISE_VARIANCE, STATION_PRIOR_VARIANCE), rel=1e-4)


def test_the_penalty_from_standard_deviations():
    for v, answers in draws(CARD, "From beliefs to a penalty"):
        d2, noise, prior = v["d2"], v["sigma"] ** 2, v["tau"] ** 2
        assert answers == approx([best_penalty(d2, noise, prior), posterior(d2, d2, noise, prior)[0]], rel=1e-4)


def test_one_weights_posterior():
    for v, answers in draws(CARD, "One weight after the data"):
        assert answers == approx(posterior(v["a"], v["b"], v["v"], v["t"]))


def test_the_variance_formula():
    for v, answers in draws(CARD, "The uncertainty that remains"):
        assert answers == approx([posterior(v["d"] ** 2, 1, v["sigma"] ** 2, v["tau"] ** 2)[1]])
