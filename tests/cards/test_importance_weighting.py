import numpy as np
from pytest import approx
from scipy import stats

from tests.cards.example import NOISE_VARIANCE, YEAR_WEIGHTS, YEAR_X, true_curve
from tests.cards.support import draws, states

CARD = "importance-weighting"


def effective_size(weights):
    return weights.sum() ** 2 / (weights**2).sum()


def two_groups(n, train_share, test_share):
    """Row weights under which the first group holds its test share of a total weight of n."""
    first = round(n * train_share)
    return np.repeat([n * test_share / first, n * (1 - test_share) / (n - first)], [first, n - first])


def gaussian_moment(power, shift, scale=1):
    x = np.linspace(-25, 25, 2001) * scale
    train, test = stats.norm.logpdf(x, 0, scale), stats.norm.logpdf(x, shift, scale)
    return np.trapezoid(np.exp(power * (test - train) + train), x)


def summer_auc():
    train, test = np.repeat([0, 1], [8, 2]), np.repeat([0, 1], [5, 5])
    return stats.mannwhitneyu(test, train).statistic / 100


def test_weighting_recovers_the_test_loss_only_with_overlap():
    rng = np.random.default_rng(0)
    train, test = rng.dirichlet(np.ones(5), size=2)
    response, loss = rng.dirichlet(np.ones(3), size=5), rng.random((5, 3))
    weighted = (train[:, None] * response) * (test / train)[:, None] * loss
    target = (test[:, None] * response * loss).sum()
    assert weighted.sum() == approx(target)
    assert weighted[1:].sum() < target


def test_the_weighted_mean_is_as_precise_as_its_effective_size():
    weights = two_groups(30, 0.8, 0.5)
    means = np.average(np.random.default_rng(1).normal(size=(40_000, 30)), axis=1, weights=weights)
    assert 1 / means.var() == approx(effective_size(weights), rel=0.02)


def test_the_summer_shift():
    weights = two_groups(30, 0.8, 0.5)
    states(CARD, weights[0], "0.625")
    states(CARD, weights[-1], "2.5")
    states(CARD, (weights**2).mean(), "1.5625")
    states(CARD, effective_size(weights) / 30, "0.64")
    states(CARD, effective_size(weights), "19.2")
    states(CARD, summer_auc(), "0.65")
    for _, answers in draws(CARD, "Too many summer days"):
        assert answers == approx([weights[0], weights[-1], effective_size(weights)])
    for _, answers in draws(CARD, "Telling the two samples apart"):
        assert answers == approx([summer_auc()])


def test_the_gaussian_shift():
    fractions = [1 / gaussian_moment(2, shift) for shift in (1, 2)]
    states(CARD, fractions[0], "0.368")
    states(CARD, fractions[1], "0.0183")
    states(CARD, np.log(gaussian_moment(4, 2)), "24")
    for _, answers in draws(CARD, "A Gaussian input moves"):
        assert answers == approx(fractions)
    for v, answers in draws(CARD, "What is left after a shift"):
        assert answers == approx([v["n"] / gaussian_moment(2, v["mu"], v["s"])])


def test_five_large_weights_matter_by_their_share():
    small, large = (np.repeat([200.0, 1.0], [5, n - 5]) for n in (1000, 10**6))
    states(CARD, effective_size(small), "20")
    states(CARD, small.sum(), "1995")
    states(CARD, (small**2).sum(), "200995")
    assert round(effective_size(large), -3) == 835_000


def test_weighting_helps_the_line_and_barely_moves_the_cubic():
    x = np.concatenate([YEAR_X / 2, (1 + YEAR_X) / 2])
    test = np.tile(YEAR_WEIGHTS, 2) / 2
    train = test * np.where(x < 0.5, 1.6, 0.4)
    for degree, mass, figure in [(1, train, "0.308"), (1, test, "0.286"), (3, train, "0.0948"), (3, test, "0.0944")]:
        fit = np.polynomial.Polynomial.fit(x, true_curve(x), degree, w=np.sqrt(mass))
        states(CARD, NOISE_VARIANCE + test @ (fit(x) - true_curve(x)) ** 2, figure)


def test_the_customer_problem_matches_weighting_the_rows():
    for v, answers in draws(CARD, "A new mix of customers"):
        weights = two_groups(v["n"], v["a"], v["b"])
        assert answers == approx([weights[0], effective_size(weights)])


def test_the_classifier_weight_gives_back_its_probability():
    for v, (weight,) in draws(CARD, "From a probability to a weight"):
        train_density = 0.01
        train_rows, test_rows = v["k"] * v["m"] * train_density, v["m"] * weight * train_density
        assert test_rows / (train_rows + test_rows) == approx(v["c"])
