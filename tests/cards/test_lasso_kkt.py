import numpy as np
from pytest import approx
from scipy.stats import laplace, norm

from tests.cards.penalised import design_with, elastic_net, loss
from tests.cards.support import draws, states

CARD = "lasso-kkt"
CORRELATED = design_with([[1, 0.6, 0.6], [0.6, 1, 0], [0.6, 0, 1]])


def lasso(least_squares, penalty, design=None):
    """The lasso on data with these least-squares weights. The columns are orthonormal unless a design is given."""
    design = np.eye(len(least_squares)) if design is None else design
    return elastic_net(design, design @ least_squares, penalty)


def test_the_optimality_conditions():
    rng = np.random.default_rng(0)
    zeros = []
    for _ in range(10):
        x, y = rng.normal(size=(6, 3)), rng.normal(size=6)
        weights = elastic_net(x, y, 2)
        pulls, zero = x.T @ (y - x @ weights), weights == 0
        assert pulls[~zero] == approx(np.sign(weights[~zero]))
        assert (np.abs(pulls[zero]) <= 1).all()
        zeros.extend(zero)
    assert any(zeros) and not all(zeros)


def test_the_number():
    z = np.array([3, 0.8, -1.5])
    for _, answers in draws(CARD, "Three weights"):
        assert answers == approx(lasso(z, 2))
    states(CARD, lasso(z, 2)[2], "-0.5")
    assert z - lasso(z, 2) == approx([1, 0.8, -1])
    assert lasso(z, 5.99).any()
    assert not lasso(z, 6).any()


def test_the_conversions_to_scikit_learn():
    states(CARD, 512 / (2 * 100), "2.56")
    states(CARD, 50 / (2 * 100), "0.25")


def test_a_weight_can_be_pushed_away_from_zero():
    for weight, figure in zip(lasso([1, 2, 2], 0.28, CORRELATED), ["1.1", "1.8", "1.8"], strict=True):
        states(CARD, weight, figure)


def test_a_feature_can_leave_the_path():
    first = {penalty: lasso([-0.2, 2, 2], penalty, CORRELATED)[0] for penalty in [3, 0.3, 0.01]}
    states(CARD, first[3], "0.7")
    assert first[0.3] == 0
    states(CARD, first[0.01], "-0.161")


def test_a_rotation_changes_the_answer():
    turn = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    assert lasso([3, 0.8], 2) == approx([2, 0])
    first, second = turn.T @ lasso(turn @ [3, 0.8], 2)
    states(CARD, first, "1.586")
    states(CARD, second, "0.8")


def test_fresh_weights():
    for v, answers in draws(CARD, "Three new weights"):
        assert answers == approx(lasso([v["z1"], v["z2"], v["z3"]], v["lambda"]))


def test_the_smallest_penalty_that_empties_the_model():
    for v, (penalty, alpha) in draws(CARD, "The empty model"):
        x, y = CORRELATED, np.linalg.solve(CORRELATED.T, [v["a"], v["b"], v["c"]])
        assert not elastic_net(x, y, 1.001 * penalty).any()
        weights = elastic_net(x, y, 0.999 * penalty)
        assert weights.any()
        library_loss = np.sum((y - x @ np.ones(3)) ** 2) / (2 * v["n"]) + alpha * 3
        assert loss(x, y, np.ones(3), penalty) == approx(2 * v["n"] * library_loss)


def test_the_penalty_gives_the_posterior_mode():
    grid = np.linspace(0, 20, 4001)
    for v, (penalty,) in draws(CARD, "From a prior to a penalty"):
        log_posterior = norm.logpdf(20, grid, v["sigma"]) + laplace.logpdf(grid, scale=v["b"])
        assert lasso([20], penalty) == approx([grid[log_posterior.argmax()]], abs=0.005)
