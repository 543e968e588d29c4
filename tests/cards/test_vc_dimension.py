import math
from itertools import combinations, product

import numpy as np
from pytest import approx
from scipy import linalg, optimize

from tests.cards.support import draws, states

CARD = "vc-dimension"
SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
TRIANGLE = [(0, 0), (3, 0), (0, 3)]
ROW = [(0, 0), (1, 1), (2, 2)]


def labellings(count):
    return [np.array(labels) for labels in product((-1, 1), repeat=count)]


def with_offset(points):
    return np.column_stack([points, np.ones(len(points))])


def separable(points, labels):
    margins = labels[:, None] * with_offset(points)
    return optimize.linprog(np.zeros(margins.shape[1]), -margins, -np.ones(len(labels)), bounds=(None, None)).success


def count_separable(points):
    return sum(separable(points, labels) for labels in labellings(len(points)))


def count_by_sweeping(points):
    """Every threshold along a direction just either side of each normal to a pair of points."""
    found = set()
    for (first, second), nudge in product(combinations(points, 2), (-1e-6, 1e-6)):
        order = np.argsort((points * np.exp(-1j * (np.angle(first - second) + nudge))).imag)
        for mask in np.cumsum(1 << order).tolist():
            found |= {mask, 2 ** len(points) - 1 - mask}
    return len(found)


def frequency(labels, base=10):
    return 1 + sum(base**i for i, label in enumerate(labels, 1) if label < 0)


def sine_labels(labels, base=10):
    return np.sign(np.sin(np.pi * frequency(labels, base) / base ** np.arange(1, len(labels) + 1)))


def test_the_construction_shatters_the_origin_and_unit_vectors():
    points = np.vstack([np.zeros(4), np.eye(4)])
    for labels in labellings(5):
        assert (np.sign(points @ labels[1:] + labels[0] / 2) == labels).all()


def test_the_signs_of_a_dependence_cannot_be_separated():
    rng = np.random.default_rng(0)
    for d in range(1, 7):
        points = rng.normal(size=(d + 2, d))
        dependence = linalg.null_space(with_offset(points).T)[:, 0]
        assert not separable(points, np.sign(dependence))


def test_the_counts_in_the_plane():
    square, row = count_separable(SQUARE), count_separable(ROW)
    states(CARD, count_separable(TRIANGLE), "8")
    states(CARD, row, "6")
    states(CARD, square, "14")
    states(CARD, count_separable([*TRIANGLE, (1, 1)]), "14")
    for _, answers in draws(CARD, "What a line can label"):
        assert answers == [square, row]


def test_the_sine_gives_every_labelling():
    states(CARD, sum((sine_labels(labels) == labels).all() for labels in labellings(5)), "32")
    states(CARD, frequency([-1, 1, -1]), "1011")
    assert all((sine_labels(labels, base=2) == labels).all() for labels in labellings(5))


def test_the_binomial_sum_is_polynomial():
    for n in range(1, 40):
        for h in range(1, n + 1):
            assert sum(math.comb(n, i) for i in range(h + 1)) <= (math.e * n / h) ** h


def test_the_circle_problem_matches_enumeration():
    rng = np.random.default_rng(1)
    for v, answers in draws(CARD, "Points on a circle"):
        assert answers == [count_by_sweeping(np.exp(2j * np.pi * rng.random(int(v["m"]))))]


def test_the_factored_family_shatters_its_answer_and_no_more():
    rng = np.random.default_rng(2)
    for v, (answer,) in draws(CARD, "Two factors in every weight"):
        h = int(answer)
        points = rng.normal(size=(h + 1, int(v["d"])))
        # Independent rows can be given any scores, and so any labels.
        assert np.linalg.matrix_rank(with_offset(points[:h])) == h
        assert np.linalg.matrix_rank(with_offset(points)) == h


def test_the_bound_problems_spend_exactly_the_allowed_failure_probability():
    for v, (margin,) in draws(CARD, "The best of many classifiers"):
        assert v["M"] * np.exp(-2 * v["n"] * margin**2) == approx(v["delta"])
    for v, (rows,) in draws(CARD, "Rows for a guarantee"):
        assert v["M"] * np.exp(-2 * rows * v["t"] ** 2) == approx(v["delta"])
