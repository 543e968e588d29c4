from functools import partial
from itertools import product

import numpy as np
import pytest
import sympy

from tests.cards import example, support

states = partial(support.states, "noise-injection")
draws = partial(support.draws, "noise-injection")


def noisy_copies(design, s):
    """Equally likely copies in which each row moves along one axis. The noise has mean 0 and covariance s² I."""
    features = design.shape[1]
    shifts = s * np.sqrt(features) * np.vstack([np.eye(features), -np.eye(features)])
    return design + shifts[:, None, :]


def measured_penalty(design, s):
    rng = np.random.default_rng(0)
    y, weights = rng.normal(size=len(design)), rng.normal(size=design.shape[1])
    noisy = ((y - noisy_copies(design, s) @ weights) ** 2).sum(axis=1).mean()
    return (noisy - ((y - design @ weights) ** 2).sum()) / (weights @ weights)


def fit_to_copies(design, y, s):
    copies = noisy_copies(design, s)
    return np.linalg.lstsq(np.vstack(copies), np.tile(y, len(copies)))[0]


def slope(rows, squares, cross_product, s):
    x = np.arange(rows) - (rows - 1) / 2
    x *= np.sqrt(squares / (x @ x))
    return fit_to_copies(x[:, None], x * cross_product / squares, s)[0]


def test_noise_need_not_be_gaussian():
    rng = np.random.default_rng(1)
    design, y, weights = rng.normal(size=(3, 2)), rng.normal(size=3), rng.normal(size=2)
    losses = [np.sum((y - (design + np.reshape(n, (3, 2))) @ weights) ** 2) for n in product([-0.4, 0.4], repeat=6)]
    assert np.mean(losses) == pytest.approx(np.sum((y - design @ weights) ** 2) + 3 * 0.4**2 * weights @ weights)


def test_noise_on_the_season():
    design, y = example.season_design(), example.true_curve(example.SEASON_X)
    penalty = measured_penalty(design, 0.1)
    states(penalty, "0.3")
    states(penalty / 30, "0.01")
    ridge = np.linalg.solve(design.T @ design + penalty * np.eye(15), design.T @ y)
    assert fit_to_copies(design, y, 0.1) == pytest.approx(ridge)
    states(example.NOISE_VARIANCE + sum(example.bias_variance()), "0.368")
    states(example.NOISE_VARIANCE + sum(example.bias_variance(penalty=penalty)), "0.252")
    [(_, answers)] = draws("Noise on the season")
    assert answers == pytest.approx([penalty, penalty / 30])


def test_the_expansion_for_a_non_linear_model():
    x, y, s, a, b = sympy.symbols("x y s a b")
    g = a * x**3 + b * x**2 + x
    # Three points that share a Gaussian's moments up to the fifth.
    nodes = [(0, 4), (sympy.sqrt(3), 1), (-sympy.sqrt(3), 1)]
    loss = sum(weight * (y - g.subs(x, x + s * node)) ** 2 for node, weight in nodes) / 6
    stated = (y - g) ** 2 + s**2 * (g.diff(x) ** 2 - (y - g) * g.diff(x, 2))
    assert min(power for (power,) in sympy.Poly(sympy.expand(loss - stated), s).monoms()) == 4


def test_the_equivalent_penalty():
    rng = np.random.default_rng(2)
    for v, answers in draws("The equivalent penalty"):
        assert answers == pytest.approx([measured_penalty(rng.normal(size=(int(v["n"]), int(v["p"]))), v["s"])])


def test_a_slope_under_noise():
    for v, answers in draws("A slope under noise"):
        assert answers == pytest.approx([slope(int(v["n"]), v["A"], v["B"], v["s"])])


def test_the_slope_as_a_formula():
    # The formula is asked at fractional n, so extend from whole n along a line in the reciprocal of the slope.
    rows = [10, 50, 100]
    for v, answers in draws("The slope, as a formula"):
        reciprocals = [1 / slope(n, v["A"], v["B"], v["s"]) for n in rows]
        assert answers == pytest.approx([1 / np.interp(v["n"], rows, reciprocals)])
