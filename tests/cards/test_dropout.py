from functools import partial
from itertools import product

import numpy as np
import pytest

from tests.cards import example, support

states = partial(support.states, "dropout")
draws = partial(support.draws, "dropout")


def masked(design, q):
    """Yield the design under every mask on the features, with its probability. A row's loss needs only its own mask."""
    for mask in product([0, 1], repeat=design.shape[1]):
        yield design * mask / q, q ** sum(mask) * (1 - q) ** (len(mask) - sum(mask))


def expected_loss(design, y, weights, q):
    return sum(chance * np.sum((y - copy @ weights) ** 2) for copy, chance in masked(design, q))


def fit(design, y, q):
    cases = [(np.sqrt(chance) * copy, np.sqrt(chance) * y) for copy, chance in masked(design, q)]
    return np.linalg.lstsq(np.vstack([x for x, _ in cases]), np.concatenate([y for _, y in cases]))[0]


def added_loss(design, weights, q):
    return expected_loss(design, design @ weights, weights, q)


def measured_penalty(rows, q):
    days = np.linspace(0, 1, rows)
    design = example.season_design(days, 3, days)
    weights = np.array([1, -2, 0.5])
    return added_loss(design, weights, q) / (weights @ weights)


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    return rng.normal(size=(6, 3)) * [1, 5, 0.2], rng.normal(size=6)


def test_each_feature_pays_for_its_own_sum_of_squares(data):
    design, y = data
    weights, penalties = np.array([1, -2, 0.5]), 0.3 / 0.7 * (design**2).sum(axis=0)
    clean = np.sum((y - design @ weights) ** 2)
    assert expected_loss(design, y, weights, 0.7) == pytest.approx(clean + penalties @ weights**2)
    assert fit(design, y, 0.7) == pytest.approx(np.linalg.solve(design.T @ design + np.diag(penalties), design.T @ y))


def test_rescaling_a_column_leaves_the_predictions_unchanged(data):
    design, y = data
    rescaled = design * [10, 1, 1]
    assert rescaled @ fit(rescaled, y, 0.7) == pytest.approx(design @ fit(design, y, 0.7))


def test_orthogonal_columns_shrink_by_q(data):
    design, y = data
    orthogonal = np.linalg.qr(design)[0] * [1, 2, 3]
    assert fit(orthogonal, y, 0.7) == pytest.approx(0.7 * np.linalg.pinv(orthogonal) @ y)


def test_keeping_four_inputs_in_five():
    states(measured_penalty(100, 0.8), "25")
    states(measured_penalty(30, 0.8), "7.5")
    variance = added_loss(np.ones((1, 1)), np.ones(1), 0.8)
    states(variance, "0.25")
    states(np.sqrt(variance), "0.5")
    [(_, answers)] = draws("Keeping four inputs in five")
    assert answers == pytest.approx([measured_penalty(100, 0.8)])


def test_from_a_drop_rate_to_a_penalty():
    for v, answers in draws("From a drop rate to a penalty"):
        assert answers == pytest.approx([measured_penalty(int(v["n"]), 1 - v["r"])])


def test_a_single_feature():
    x, residual = np.array([1.0, 2, 3]), np.array([1, 1, -1])
    for v, answers in draws("A single feature"):
        assert answers == pytest.approx(list(fit(x[:, None], v["z"] * x + residual, v["q"])))


def test_one_rows_expected_loss():
    for v, answers in draws("One row's expected loss"):
        design, weights = np.array([[v["x1"], v["x2"]]]), np.array([v["w1"], v["w2"]])
        assert answers == pytest.approx([expected_loss(design, v["y"], weights, v["q"])])


def test_the_penalty_as_a_formula():
    for v, answers in draws("One feature's penalty, as a formula"):
        column = np.sqrt(v["A"]) * np.array([[0.6], [-0.8]])
        assert answers == pytest.approx([added_loss(column, np.array([v["w"]]), v["q"])])
