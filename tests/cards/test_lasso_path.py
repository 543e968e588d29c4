import numpy as np
from pytest import approx
from scipy.optimize import nnls

from tests.cards.regression import orthogonal_columns
from tests.cards.support import catalog, draws, states

CARD = "lasso-path"
WEIGHTS = [3, 0.8, -1.5]


def lasso(weights, penalty, squared_length=1):
    """The lasso through its dual, a non-negative least-squares problem, with no thresholding rule."""
    x = orthogonal_columns([squared_length] * len(weights))
    signed, y = np.hstack([x, -x]), x @ weights
    system = np.vstack([signed, signed.T @ y - penalty / 2])
    target = np.eye(len(system))[-1]
    parts = nnls(system, target)[0]
    positive, negative = np.split(parts / (1 - system[-1] @ parts), 2)
    return positive - negative


def test_the_table_of_the_path():
    for penalty in [0, 1.6, 2, 3, 6]:
        cells = " | ".join(f"{round(value, 6) + 0:g}" for value in [penalty, *lasso(WEIGHTS, penalty)])
        assert f"| {cells} |".replace("-", "−") in catalog().cards[CARD].text


def test_where_three_weights_vanish():
    knots = draws(CARD, "Where three weights vanish")[0][1]
    for column, (knot, figure) in enumerate(zip(knots, ["6", "1.6", "3"], strict=True)):
        assert lasso(WEIGHTS, knot)[column] == approx(0, abs=1e-9)
        assert abs(lasso(WEIGHTS, knot - 1e-4)[column]) > 1e-6
        states(CARD, knot, figure)


def test_a_longer_column_has_a_lower_threshold():
    assert lasso([3, 0.2], 2, squared_length=4) == approx([3 - 2 / (2 * 4), 0])


def test_two_weights_at_one_penalty():
    for v, answers in draws(CARD, "Two weights at one penalty"):
        assert answers == approx(lasso([v["a"], v["b"]], v["lambda"]), abs=1e-9)


def test_down_to_one_feature():
    for v, (penalty, survivor) in draws(CARD, "Down to one feature"):
        weights = [v["b"], -v["a"], v["c"]]
        assert sorted(lasso(weights, penalty), key=abs) == approx([0, 0, survivor], abs=1e-9)
        assert np.sum(abs(lasso(weights, penalty - 1e-4)) > 1e-6) == 2


def test_a_negative_weight_that_survives():
    for v, answers in draws(CARD, "A negative weight that survives"):
        assert answers == approx(lasso([v["z"], 1], v["lambda"])[:1])
