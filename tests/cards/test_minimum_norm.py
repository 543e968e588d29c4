import numpy as np
import sympy as sp
from pytest import approx
from scipy import linalg, stats

from tests.cards.support import draws, states

CARD = "minimum-norm"


def risk_parts(n, p, noise, signal):
    """(Squared bias, variance), from the laws of a random projection and of an inverse Gram matrix's diagonal."""
    small, large = sorted((n, p))
    inverse_diagonal = stats.invgamma.mean((large - small + 1) / 2, scale=0.5)
    lost_share = stats.beta.mean((p - n) / 2, n / 2) if p > n else 0
    return signal * lost_share, noise * small * inverse_diagonal


def risk(n, p, noise=1, signal=0):
    return noise + sum(risk_parts(n, p, noise, signal))


def descend(design, y, start):
    step = 1.5 / np.linalg.norm(design, 2) ** 2
    weights = np.array(start, dtype=float)
    for _ in range(400):
        weights += step * design.T @ (y - design @ weights)
    return weights


def test_the_formula_is_the_shortest_exact_fit_and_descent_keeps_the_rest_of_its_start():
    rng = np.random.default_rng(0)
    design, y, start = rng.normal(size=(4, 15)), rng.normal(size=4), rng.normal(size=15)
    fit = design.T @ np.linalg.solve(design @ design.T, y)
    null = linalg.null_space(design)
    assert fit == approx(np.linalg.lstsq(design, y)[0])
    assert null.T @ fit == approx(0, abs=1e-12)
    assert descend(design, y, np.zeros(15)) == approx(fit)
    assert descend(design, y, start) == approx(fit + null @ null.T @ start)


def test_simulated_fits_have_the_stated_bias_and_variance():
    rng = np.random.default_rng(1)
    truth = rng.normal(size=20)
    designs, noise = rng.normal(size=(4000, 8, 20)), rng.normal(size=(4000, 8, 1))
    inverses = np.linalg.pinv(designs)
    lost = truth - inverses @ designs @ truth
    fitted_noise = (inverses @ noise)[..., 0]
    assert (lost * fitted_noise).sum(axis=1) == approx(0, abs=1e-10)
    simulated = [(part**2).sum(axis=1).mean() for part in (lost, fitted_noise)]
    assert simulated == approx(risk_parts(8, 20, 1, truth @ truth), rel=0.03)


def test_the_smallest_singular_value_follows_the_gap_between_the_roots():
    rng = np.random.default_rng(2)
    for p in (100, 200, 1000):
        smallest = linalg.svdvals(rng.normal(size=(100, p)))[-1]
        assert smallest == approx(np.sqrt(p) - 10, abs=0.7)


def test_ridge_variance_peaks_at_the_stated_cap():
    d, penalty = sp.symbols("d penalty", positive=True)
    variance = d**2 / (d**2 + penalty) ** 2
    (peak,) = sp.solve(variance.diff(d), d)
    assert peak**2 == penalty
    assert variance.subs(d, peak) == 1 / (4 * penalty)


def test_the_stated_risks():
    table = {50: "2.02", 90: "11.0", 95: "24.75", 105: "26.0", 110: "12.1", 200: "2.01", 1000: "1.111"}
    for p, figure in table.items():
        states(CARD, risk(100, p), figure)
    for p, figure in [(200, "1.0025"), (200, "1.00"), (1000, "1.18"), (10**9, "1.25")]:
        states(CARD, risk(100, p, 0.25, 1), figure)
    states(CARD, risk_parts(100, 200, 0.25, 1)[1], "0.2525")


def test_the_fixed_problems():
    for _, answers in draws(CARD, "Twice as many features as rows"):
        assert answers == approx([*risk_parts(100, 200, 0.25, 1), risk(100, 200, 0.25, 1)])
    for _, answers in draws(CARD, "Fitting pure noise"):
        assert answers == approx([risk(100, p) for p in (95, 105, 1000)])


def test_the_risk_problems():
    for v, answers in draws(CARD, "Test error of an exact fit"):
        assert answers == approx([risk(v["n"], v["p"], v["s2"], v["B"])])
    for v, answers in draws(CARD, "The risk past the threshold"):
        assert answers == approx([risk(v["n"], v["p"], v["sigma"] ** 2, v["B"])])


def test_the_descent_problem_matches_running_it():
    for v, answers in draws(CARD, "Where gradient descent ends"):
        limit = descend(np.array([[v["x1"], v["x2"]]]), v["y"], [v["a1"], v["a2"]])
        assert answers == approx(list(limit), abs=1e-9)
