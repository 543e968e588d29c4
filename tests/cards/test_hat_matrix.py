import numpy as np
from pytest import approx

from tests.cards.regression import INPUTS, RESPONSES, design, hat, line
from tests.cards.support import draws, states

CARD = "hat-matrix"


def test_the_three_point_hat_matrix():
    h = hat(line(INPUTS))
    assert 6 * h == approx(np.array([[5, 2, -1], [2, 2, 2], [-1, 2, 5]]))
    assert 6 * h @ RESPONSES == approx([7, 10, 13])
    states(CARD, h[0, 0], "0.833")
    states(CARD, h[1, 1], "0.333")
    assert draws(CARD, "Three leverages")[0][1] == approx([h[0, 0], h[1, 1], h.trace()])


def test_it_projects_onto_the_columns():
    x = design(8, 3)
    h = hat(x)
    assert h == approx(x @ np.linalg.inv(x.T @ x) @ x.T)
    assert h @ x == approx(x)
    assert np.linalg.eigvalsh(h) == approx([0] * 5 + [1] * 3)
    assert h.diagonal() == approx(np.sum(h**2, axis=1))


def test_a_hundred_rows_and_three_hundred_features_interpolate():
    h = hat(design(100, 300))
    states(CARD, h.trace(), "100")
    assert np.allclose(h, np.eye(100))


def test_a_category_with_one_member_has_leverage_one():
    alone = np.eye(8)[0]
    assert hat(np.column_stack([design(8, 3), alone]))[0] == approx(alone)


def test_a_polynomial_on_twelve_points():
    left = [12 - hat(np.vander(np.linspace(-1, 1, 12), degree + 1)).trace() for degree in range(13)]
    lowest = next(degree for degree, count in enumerate(left) if count < 1e-6)
    assert draws(CARD, "A polynomial on twelve points")[0][1] == approx([left[10], lowest])


def test_one_point_on_an_even_grid():
    for v, answers in draws(CARD, "One point on an even grid"):
        assert answers == approx([hat(line(np.arange(1, v["n"] + 1))).diagonal()[int(v["i"]) - 1]])


def test_a_wide_design():
    for v, answers in draws(CARD, "A wide design"):
        x = design(v["n"], v["p"])
        assert answers == approx([np.linalg.matrix_rank(x @ x.T, hermitian=True)])


def test_a_point_that_moves_away():
    for v, answers in draws(CARD, "A point that moves away"):
        assert answers == approx([hat(line([-1, 1, v["t"]]))[2, 2]])
