from functools import partial

import numpy as np
import pytest
from scipy import integrate, stats

from tests.cards import example, support

states = partial(support.states, "k-fold")
draws = partial(support.draws, "k-fold")


def covariance(folds, rho, s=1.0):
    return s**2 * ((1 - rho) * np.eye(int(folds)) + rho)


def variance_of_mean(folds, rho, s=1.0):
    return covariance(folds, rho, s).mean()


def expected_sample_variance(folds, rho):
    centring = np.eye(folds) - 1 / folds
    return np.trace(centring @ covariance(folds, rho)) / (folds - 1)


def expected_maximum(count):
    z = np.linspace(-9, 9, 2001)
    return integrate.trapezoid(z * count * stats.norm.pdf(z) * stats.norm.cdf(z) ** (count - 1), z)


def expected_score(a, b, rows, folds):
    return np.mean([a + b / (rows - len(fold)) for fold in np.array_split(np.arange(rows), int(folds))])


def fold_forms(rows, folds):
    """For the mean model, the matrices A with fold error y'Ay."""
    for fold in np.split(np.arange(rows), folds):
        residuals = np.eye(rows)[fold] - ~np.isin(np.arange(rows), fold) / (rows - len(fold))
        yield residuals.T @ residuals / len(fold)


@pytest.mark.parametrize("folds", [2, 5, 20])
def test_the_mean_model_has_the_stated_pessimism(folds):
    # With unit noise its learning curve is 1 + 1/m, so b = 1.
    score = np.mean([np.trace(form) for form in fold_forms(20, folds)])
    assert score - (1 + 1 / 20) == pytest.approx(1 / (20 * (folds - 1)))


def test_disjoint_training_sets_still_give_correlated_errors():
    first, second = fold_forms(20, 2)
    states(np.trace(first @ second) / np.trace(first @ first), "0.31")


@pytest.mark.parametrize(("folds", "rho"), [(2, 0.5), (5, -0.1), (10, 0.3)])
def test_the_ratio_of_true_to_naive_variance(folds, rho):
    ratio = variance_of_mean(folds, rho) / (expected_sample_variance(folds, rho) / folds)
    assert ratio == pytest.approx((1 + (folds - 1) * rho) / (1 - rho))


def test_the_error_bar_on_ten_folds():
    known = np.sqrt(10 * variance_of_mean(10, 0.3))
    estimated = known / np.sqrt(expected_sample_variance(10, 0.3))
    states(known, "1.92")
    states(estimated, "2.30")
    states(estimated / (stats.chi(9).mean() / 3), "2.36")
    [(_, answers)] = draws("The error bar on ten folds")
    assert answers == pytest.approx([known, estimated])


def test_three_choices_of_k():
    scores = [expected_score(1, 20, 100, folds) for folds in (5, 10, 100)]
    for score, figure in zip(scores, ["1.250", "1.222", "1.202"], strict=True):
        states(score, figure)
    states(1 + 20 / 100, "1.200")
    [(_, answers)] = draws("Three choices of K")
    assert answers == pytest.approx(scores)


def test_the_lucky_minimum():
    for count, figure in [(10, "1.539"), (100, "2.508"), (500, "3.037")]:
        states(expected_maximum(count), figure)
        assert expected_maximum(count) < np.sqrt(2 * np.log(count))
    lowest, _ = integrate.quad(lambda score: stats.norm.sf(score, 0.2, 0.01) ** 10, 0, 0.3)
    states(lowest, "0.185")
    [(_, answers)] = draws("The best of ten")
    assert answers == pytest.approx([lowest], abs=1e-5)


def test_arithmetic_on_the_simulated_runs():
    states(0.0737 + 0.0149, "0.0886")
    states(variance_of_mean(50, 0.416, np.sqrt(0.102)), "0.0436")


def test_cross_validating_a_cubic_on_the_season():
    def risk(days, at, weights):
        predict = example.smoother(at, 3, days=days)
        bias = predict @ example.true_curve(days) - example.true_curve(at)
        return weights @ (bias**2 + example.NOISE_VARIANCE * (1 + (predict**2).sum(axis=1)))

    def held_out_and_test(folds, repeats):
        rng = np.random.default_rng(0)
        risks = []
        for _ in range(repeats):
            for fold in rng.permutation(30).reshape(folds, -1):
                days = np.delete(example.SEASON_X, fold)
                held_out = risk(days, example.SEASON_X[fold], np.full(len(fold), 1 / len(fold)))
                risks.append([held_out, risk(days, example.YEAR_X, example.YEAR_WEIGHTS)])
        return np.mean(risks, axis=0)

    full = risk(example.SEASON_X, example.YEAR_X, example.YEAR_WEIGHTS)
    score, fold_model = held_out_and_test(10, 40)
    states(full, "0.106")
    states(score, "0.114")
    states(fold_model - full, "0.002")
    states(held_out_and_test(5, 100)[0], "0.117")


def test_the_true_standard_error():
    for v, answers in draws("The true standard error"):
        assert answers == pytest.approx([np.sqrt(variance_of_mean(v["K"], v["rho"], v["s"]))])


def test_how_pessimistic_the_score_is():
    for v, answers in draws("How pessimistic is the score?"):
        score = expected_score(v["a"], v["b"], int(v["n"]), v["K"])
        assert answers == pytest.approx([score - (v["a"] + v["b"] / v["n"])])


def test_behind_the_winning_score():
    scores = np.linspace(0, 0.6, 601)
    for v, [truth] in draws("Behind the winning score"):
        lowest = integrate.trapezoid(stats.norm.sf(scores, truth, v["tau"]) ** 100, scores)
        assert lowest == pytest.approx(v["low"], abs=1e-4)


def test_which_degree_ships():
    for v, answers in draws("Which degree ships?"):
        errors = v["v"] + np.array([v["g1"], v["g2"], v["g3"], v["g4"], 0, 4])
        assert errors.min() + v["w"] not in errors
        assert answers == [1 + np.flatnonzero(errors <= errors.min() + v["w"])[0]]


def test_the_variance_as_a_formula():
    # The formula is asked at fractional K, so extend from whole K along a line in 1/K.
    folds = np.arange(2, 11)
    for v, answers in draws("The variance of the score, as a formula"):
        line = np.polyfit(1 / folds, [variance_of_mean(k, v["rho"], v["s"]) for k in folds], 1)
        assert answers == pytest.approx([np.polyval(line, 1 / v["K"])])
