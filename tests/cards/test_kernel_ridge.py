from itertools import combinations_with_replacement

import numpy as np
from pytest import approx
from scipy.special import comb

from tests.cards.regression import fit, ridge
from tests.cards.support import draws, states

CARD = "kernel-ridge"


def features(inputs, degree=2):
    """Every ordered product of `degree` factors from 1 and the coordinates, with no binomial coefficient."""
    rows = np.column_stack([np.ones(len(inputs)), inputs])
    products = np.ones((len(inputs), 1))
    for _ in range(int(degree)):
        products = np.array([np.kron(left, right) for left, right in zip(products, rows, strict=True)])
    return products


def predict(inputs, responses, penalty, new):
    return features(new) @ ridge(features(inputs), responses, penalty)


def test_the_kernel_form_is_ridge_on_scaled_powers():
    x, y, powers = np.array([-1, 0, 0.5, 2]), np.array([1, 0, 1, 3]), np.arange(6)
    scaled = np.sqrt(comb(5, powers)) * x[:, None] ** powers
    kernel = (1 + np.outer(x, x)) ** 5
    assert scaled @ scaled.T == approx(kernel)
    assert scaled.T @ np.linalg.solve(kernel + 2 * np.eye(4), y) == approx(ridge(scaled, y, 2))


def test_one_row_and_a_new_input():
    row, new = features([[3, 1], [1, 2]])
    (prediction,) = predict([[3, 1]], [25], 4, [[1, 2]])
    states(CARD, row @ new, "36")
    states(CARD, row @ row, "121")
    states(CARD, prediction, "7.2")
    assert draws(CARD, "One row and a new input")[0][1] == approx([row @ new, prediction])


def test_the_kernel_differs_from_ridge_on_plain_powers():
    x, y = [-1, 0, 1, 2], [1, 0, 1, 3]
    plain = np.vander(x, 3)
    states(CARD, predict(x, y, 1, x)[0], "0.777")
    states(CARD, plain[0] @ ridge(plain, y, 1), "0.789")


def test_the_feature_counts():
    for variables, degree, figure in [(100, 3, "176,851"), (20, 2, "231")]:
        states(CARD, sum(1 for _ in combinations_with_replacement(range(variables + 1), degree)), figure)


def test_two_rows_and_a_new_input():
    for v, answers in draws(CARD, "Two rows and a new input"):
        assert answers == approx(predict([-1, 1], [v["a"], v["b"]], v["lambda"], [v["t"]]))


def test_what_a_curve_costs():
    x = np.linspace(-1, 1, 9)
    for v, answers in draws(CARD, "What a curve costs"):
        shortest = fit(features(x, v["m"]), v["a"] + v["b"] * x + v["c"] * x**2)
        assert answers == approx([shortest @ shortest])


def test_a_whole_curve_from_one_point():
    for v, answers in draws(CARD, "A whole curve from one point"):
        assert answers == approx(predict([v["a"]], [v["y"]], v["lambda"], [v["x"]]))
