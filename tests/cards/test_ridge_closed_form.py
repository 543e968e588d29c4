import numpy as np
from pytest import approx
from scipy.optimize import minimize_scalar

from tests.cards.regression import design, noise, orthogonal_columns, ridge
from tests.cards.support import draws, states

CARD = "ridge-closed-form"


def shrunk(squared_lengths, weights, penalty):
    x = orthogonal_columns(squared_lengths)
    return ridge(x, x @ weights, penalty)


def df(squared_lengths, penalty):
    x = orthogonal_columns(squared_lengths)
    return np.trace(x @ ridge(x, np.eye(len(x)), penalty))


def test_the_closed_form_holds_with_more_columns_than_rows():
    x, y = design(4, 7), np.arange(4.0)
    assert np.linalg.solve(x.T @ x + 2 * np.eye(7), x.T @ y) == approx(ridge(x, y, 2))


def test_three_weights_under_a_squared_penalty():
    weights = shrunk([1, 1, 1], [3, 0.8, -1.5], 2)
    for weight, figure in zip(weights, ["1", "0.267", "-0.5"], strict=True):
        states(CARD, weight, figure)
    assert df([1, 1, 1], 2) == approx(1)
    assert draws(CARD, "Three weights under a squared penalty")[0][1] == approx(weights)


def test_a_short_column_is_shrunk_more():
    long, short = shrunk([8, 0.5], [1, 1], 2)
    states(CARD, long, "0.8")
    states(CARD, short, "0.2")


def test_two_copies_act_like_one_column_with_half_the_penalty():
    x, y = design(5, 1), np.arange(5.0)
    assert ridge(np.hstack([x, x]), y, 4) == approx(np.repeat(ridge(x, y, 2) / 2, 2))


def test_the_best_penalty_is_the_noise_over_the_squared_coefficient():
    x = orthogonal_columns([1])
    y = 2 * x + noise(len(x), 3)
    best = minimize_scalar(lambda penalty: np.mean((ridge(x, y, penalty) - 2) ** 2), bounds=(0, 5))
    assert best.x == approx(3 / 2**2, abs=1e-4)


def test_a_column_that_is_not_of_unit_length():
    for v, answers in draws(CARD, "A column that is not of unit length"):
        assert answers == approx(shrunk([v["a"], 3], [v["z"], 1], v["lambda"])[:1])


def test_how_free_two_weights_are():
    for v, answers in draws(CARD, "How free two weights are"):
        assert answers == approx([df([v["a"], v["b"]], v["lambda"])])


def test_one_weight_as_the_penalty_grows():
    for v, answers in draws(CARD, "One weight as the penalty grows"):
        assert answers == approx(shrunk([v["d"] ** 2, 3], [v["z"], 1], v["lambda"])[:1])
