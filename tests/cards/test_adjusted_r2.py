import numpy as np
from pytest import approx
from scipy import stats

from tests.cards.regression import INPUTS, RESPONSES, design, fit, line, mean_rss, residual_df, rss
from tests.cards.support import draws, states

CARD = "adjusted-r2"


def adjusted(unexplained, rows, slopes):
    """One minus the unexplained share, measured against what pure noise leaves in real fits."""
    return 1 - unexplained * mean_rss(rows, 1) / mean_rss(rows, slopes + 1)


def test_the_total_splits_and_columns_never_raise_the_rss():
    x, y = design(9, 5), np.arange(9.0) ** 2
    assert np.sum((y - y.mean()) ** 2) == approx(rss(x, y) + np.sum((x @ fit(x, y) - y.mean()) ** 2))
    assert np.all(np.diff([rss(x[:, :columns], y) for columns in range(1, 6)]) <= 0)


def test_five_slopes():
    states(CARD, adjusted(20 / 100, 21, 5), "0.733")
    states(CARD, adjusted(0.7, 11, 5), "-0.4")
    assert draws(CARD, "Five slopes on 21 rows")[0][1] == approx([0.8, adjusted(20 / 100, 21, 5)])
    assert draws(CARD, "Five slopes on 11 rows")[0][1] == approx([adjusted(0.7, 11, 5)])


def test_the_three_point_line():
    total = rss(design(3, 1), RESPONSES)
    unexplained = rss(line(INPUTS), RESPONSES) / total
    assert total == approx(2 / 3)
    states(CARD, 1 - unexplained, "0.75")
    states(CARD, adjusted(unexplained, 3, 1), "0.5")


def test_the_break_even_score_is_the_mean_on_gaussian_noise():
    x, y = design(41, 31), np.random.default_rng(1).normal(size=(41, 4000))
    states(CARD, np.mean(1 - rss(x, y) / rss(x[:, :1], y)), "0.75")
    assert adjusted(0.25, 41, 30) == approx(0)


def test_a_column_raises_the_adjusted_score_when_its_t_exceeds_one():
    x, y = design(12, 4), np.random.default_rng(1).normal(size=(12, 200))
    variance = rss(x, y) / 8
    t = fit(x, y)[-1] / np.sqrt(variance * np.linalg.inv(x.T @ x)[-1, -1])
    assert np.array_equal(variance < rss(x[:, :-1], y) / 9, abs(t) > 1)
    states(CARD, 200 * stats.norm.sf(1), "32")


def test_discounting_a_training_score():
    for v, answers in draws(CARD, "Discounting a training score"):
        assert answers == approx([adjusted(1 - v["r"], v["n"], v["k"])])


def test_what_extra_columns_must_earn():
    for v, (new,) in draws(CARD, "What extra columns must earn"):
        assert adjusted(new / 500, v["n"], v["k"] + v["m"]) == approx(adjusted(v["S"] / 500, v["n"], v["k"]))


def test_from_one_score_to_the_other():
    for v, (score,) in draws(CARD, "From one score to the other"):
        assert (1 - score) * residual_df(v["n"], v["k"] + 1) == approx((1 - v["q"]) * residual_df(v["n"], 1))
