import numpy as np
import sympy
from pytest import approx

from tests.cards.penalised import design_with, elastic_net, loss
from tests.cards.support import draws, states

CARD = "elastic-net"


def duplicates(xx, xy):
    """Two copies of a column, and a response, with these inner products."""
    return np.full((1, 2), np.sqrt(xx)), np.array([xy / np.sqrt(xx)])


def test_the_l2_term_charges_for_imbalance():
    w, s = sympy.symbols("w s")
    assert sympy.expand(w**2 + (s - w) ** 2 - s**2 / 2 - 2 * (w - s / 2) ** 2) == 0


def test_the_number():
    x, y = duplicates(100, 100)
    ridge, lasso, net = (elastic_net(x, y, l1, l2) for l1, l2 in [(0, 20), (20, 0), (20, 20)])
    states(CARD, ridge.sum(), "0.909")
    states(CARD, ridge[0], "0.4545")
    states(CARD, lasso.sum(), "0.9")
    states(CARD, net.sum(), "0.818")
    states(CARD, net[0], "0.409")
    for _, answers in draws(CARD, "Two copies, three penalties"):
        assert answers == approx([ridge[1], lasso.sum(), net[1]])


def test_the_lasso_ties_on_same_sign_splits_only():
    x, y = duplicates(100, 100)
    least = loss(x, y, elastic_net(x, y, 20), 20)
    for first in [0, 0.2, 0.45, 0.9]:
        assert loss(x, y, np.array([first, 0.9 - first]), 20) == approx(least)
    assert loss(x, y, np.array([1, -0.1]), 20) > least + 1


def test_weak_duplicates_both_get_zero():
    assert not elastic_net(*duplicates(100, 9), 20, 20).any()


def test_the_bound_holds_whatever_the_signs():
    rng = np.random.default_rng(0)
    signs = set()
    for _ in range(40):
        x, y = rng.normal(size=(4, 3)), 3 * rng.normal(size=4)
        x /= np.linalg.norm(x, axis=0)
        first, second, _ = elastic_net(x, y, 1, 2)
        assert abs(first - second) <= np.linalg.norm(y) / 2 * np.sqrt(2 * (1 - x[:, 0] @ x[:, 1]))
        signs.add(np.sign(first * second))
    assert signs == {-1, 0, 1}


def test_it_is_a_lasso_on_extra_rows_and_can_keep_more_features_than_rows():
    x, y = np.array([[1, 0.9, 1.1], [0.5, 0.6, 0.4]]), np.array([4, 2])
    weights = elastic_net(x, y, 1, 2)
    assert weights == approx(elastic_net(np.vstack([x, np.sqrt(2) * np.eye(3)]), np.append(y, np.zeros(3)), 1))
    assert np.count_nonzero(weights) == 3


def test_the_weight_on_each_copy():
    for problem in ["A feature entered twice", "The weight on each copy"]:
        for v, (weight,) in draws(CARD, problem):
            assert elastic_net(*duplicates(v["a"], v["c"]), v["lambda1"], v["lambda2"]) == approx([weight, weight])


def test_the_largest_gap():
    for v, (bound,) in draws(CARD, "How far apart can they be?"):
        x = design_with([[1, v["rho"]], [v["rho"], 1]])
        difference = x[:, 0] - x[:, 1]
        worst = v["L"] * difference / np.linalg.norm(difference)
        assert bound == approx(difference @ worst / v["lambda2"])
        assert np.ptp(elastic_net(x, worst, 1, v["lambda2"])) <= bound
