from itertools import product

import numpy as np
from pytest import approx
from scipy import stats
from scipy.integrate import quad

from tests.cards import example
from tests.cards.support import draws, states

CARD = "degrees-of-freedom"
NOISE = example.NOISE_VARIANCE


def knn_smoother(n, k):
    x = np.arange(n)
    ranks = np.abs(x[:, None] - x).argsort(axis=1).argsort(axis=1)
    return (ranks < k) / k


def optimism(smoother, variance):
    """Expected test minus training MSE, each worked out in full. The bias is common to both."""
    n = len(smoother)
    return variance * (n + np.sum(smoother**2) - np.sum((np.eye(n) - smoother) ** 2)) / n


def gaussian_deviance(n, mse, variance):
    return -2 * n * stats.norm.logpdf(np.sqrt(mse), scale=np.sqrt(variance))


def lasso_fit(design, y, penalty):
    weights = np.zeros(design.shape[1])
    for _ in range(60):
        for j, column in enumerate(design.T):
            pull = column @ (y - design @ weights + column * weights[j])
            weights[j] = np.sign(pull) * max(abs(pull) - penalty / 2, 0) / (column @ column)
    return weights


def test_optimism_is_twice_the_covariance_for_a_non_linear_fit():
    truth = np.array([0.3, -1.0, 2.0, 0.5])
    noise = np.array(list(product([-1, 1], repeat=4)))
    y = truth + noise
    fitted = np.maximum(y, np.median(y, axis=1, keepdims=True))
    gap = np.mean((y[:, None] - fitted) ** 2) - np.mean((y - fitted) ** 2)
    assert gap == approx(2 * np.mean([np.cov(fitted[:, i], y[:, i], ddof=0)[0, 1] for i in range(4)]))


def test_steins_lemma_holds_for_a_continuous_fit():
    covariance = quad(lambda y: (y - 0.4) * np.tanh(y) * stats.norm.pdf(y, 0.4, 0.7), -8, 8)[0]
    slope = quad(lambda y: stats.norm.pdf(y, 0.4, 0.7) / np.cosh(y) ** 2, -8, 8)[0]
    assert covariance == approx(0.7**2 * slope)


def test_steins_lemma_fails_for_hard_thresholding():
    states(CARD, 2 * stats.norm.sf(1), "0.317")
    states(CARD, 2 * quad(lambda y: y**2 * stats.norm.pdf(y), 1, 12)[0], "0.801")


def test_the_lasso_is_a_shifted_projection_whose_divergence_counts_its_weights():
    rng = np.random.default_rng(0)
    design, y, penalty = rng.normal(size=(10, 5)), rng.normal(size=10), 2.0
    weights = lasso_fit(design, y, penalty)
    active, signs = design[:, weights != 0], np.sign(weights[weights != 0])
    assert 0 < len(signs) < 5
    assert design @ weights == approx(active @ np.linalg.solve(active.T @ active, active.T @ y - penalty / 2 * signs))
    nudged = [design[i] @ (lasso_fit(design, y + 1e-4 * np.eye(10)[i], penalty) - weights) for i in range(10)]
    assert sum(nudged) / 1e-4 == approx(len(signs), abs=1e-3)


def test_five_neighbours_on_the_season():
    smoother = knn_smoother(30, 5)
    states(CARD, optimism(smoother, NOISE), "0.036")
    [(_, answers)] = draws(CARD, "Five neighbours on the season")
    assert answers == approx([np.trace(smoother), optimism(smoother, NOISE)])


def test_cp_on_the_season():
    cubic, flexible = (optimism(example.smoother(degree=degree), NOISE) for degree in (3, 15))
    states(CARD, cubic, "0.024")
    states(CARD, 0.0923 + cubic, "0.116")
    states(CARD, 0.0309 + flexible, "0.127")
    states(CARD, gaussian_deviance(30, 0.0923, NOISE) - gaussian_deviance(30, 0.0309, NOISE), "20.5")
    for degree, figure in [(3, "0.106"), (15, "0.368")]:
        states(CARD, NOISE + sum(example.bias_variance(degree)), figure)


def test_cubic_or_degree_15():
    reward = gaussian_deviance(30, 0.0923, 0.0923) - gaussian_deviance(30, 0.0309, 0.0309)
    extra = np.trace(example.smoother(degree=15) - example.smoother(degree=3))
    states(CARD, reward, "32.8")
    states(CARD, np.log(30), "3.40")
    states(CARD, extra * np.log(30), "40.8")
    [(_, answers)] = draws(CARD, "Cubic or degree 15")
    assert answers == approx([reward, 2 * extra, extra * np.log(30)])


def test_the_small_sample_corrections():
    n, df = 30, 16
    states(CARD, 2 * df * n / (n - df - 1) - 2 * df, "41.8")
    # Fresh squared error sums to n + df on average, and is divided by a fitted variance of chi-squared over n.
    deviance_gap = (n + df) * n * stats.invgamma((n - df) / 2, scale=0.5).mean() - n
    states(CARD, deviance_gap - 2 * (df + 1), "51.0")


def test_correcting_a_training_score():
    for v, answers in draws(CARD, "Correcting a training score"):
        smoother = knn_smoother(int(v["n"]), v["k"])
        assert answers == approx([np.trace(smoother), v["t"] + optimism(smoother, v["v"])])


def test_two_criteria_one_choice():
    for v, answers in draws(CARD, "Two criteria, one choice"):
        n, small, large = v["n"], v["t1"], v["t2"]
        charge = n * optimism(np.diag(np.arange(n) < v["q"]).astype(float), 1)
        known = gaussian_deviance(n, large, 1) - gaussian_deviance(n, small, 1)
        fitted = gaussian_deviance(n, large, large) - gaussian_deviance(n, small, small)
        assert answers == approx([known + charge, fitted + charge])


def test_part_of_the_way_to_the_mean():
    sizes = range(2, 22)
    for v, answers in draws(CARD, "Part of the way to the mean"):
        traces = [np.trace(v["c"] * np.eye(n) + (1 - v["c"]) * knn_smoother(n, n)) for n in sizes]
        assert answers == approx([np.interp(v["n"], sizes, traces)])
