import numpy as np
from pytest import approx

from tests.cards.example import PILOT_MONTHS, PILOT_Y, SEASON_LAMBDA, season_design, smoother
from tests.cards.penalised import design_with, ridge
from tests.cards.support import draws, states

CARD = "ridge-svd"


def kept(d2, penalty):
    """The ridge weight of one column whose least-squares weight is 1."""
    design = design_with([[d2]])
    return ridge(design, design[:, 0], penalty)[0]


def test_the_forms_of_ridge_agree_on_tall_and_wide_designs():
    rng = np.random.default_rng(0)
    for n, p in [(7, 4), (4, 7)]:
        x, y = rng.normal(size=(n, p)), rng.normal(size=n)
        u, d, vt = np.linalg.svd(x, full_matrices=False)
        filters = d**2 / (d**2 + 2)
        weights = ridge(x, y, 2)
        assert weights == approx(np.linalg.solve(x.T @ x + 2 * np.eye(p), x.T @ y))
        assert weights == approx(x.T @ np.linalg.solve(x @ x.T + 2 * np.eye(n), y))
        assert weights == approx(vt.T @ (filters * (u.T @ y) / d))
        assert x @ weights == approx(u @ (filters * (u.T @ y)))
        assert np.trace(x @ ridge(x, np.eye(n), 2)) == approx(filters.sum())
        assert ((vt @ np.linalg.pinv(x)) ** 2).sum(axis=1) == approx(1 / d**2)


def test_the_season():
    squares = np.linalg.svd(season_design(), compute_uv=False) ** 2
    states(CARD, SEASON_LAMBDA, "5.62")
    for index, square, fraction in [(0, "47.6", "0.894"), (-2, "1.47", "0.207"), (-1, "0.591", "0.0952")]:
        states(CARD, squares[index], square)
        states(CARD, kept(squares[index], SEASON_LAMBDA), fraction)
    states(CARD, np.trace(smoother(penalty=SEASON_LAMBDA)), "12.44")
    states(CARD, np.trace(smoother()), "16")


def test_the_pilot_days():
    months = (PILOT_MONTHS - PILOT_MONTHS.mean())[:, None]
    states(CARD, np.sum(months**2), "70")
    states(CARD, ridge(months, PILOT_Y, 0)[0], "-0.194")
    states(CARD, ridge(months, PILOT_Y, 70)[0], "-0.0971")
    states(CARD, 1 + np.trace(months @ ridge(months, np.eye(6), 70)), "1.5")


def test_a_weight_can_grow():
    design = design_with([[1, 0.6], [0.6, 1]])
    first, second = ridge(design, design @ [0, 1], 1)
    states(CARD, first, "0.165")
    states(CARD, second, "0.451")


def test_the_comparison_with_principal_components():
    for square, fraction in [(9, "0.75"), (3, "0.5"), (1, "0.25")]:
        states(CARD, kept(square, 3), fraction)


def test_the_number():
    for _, answers in draws(CARD, "The season's strongest and weakest directions"):
        assert answers == approx([kept(47.6, 5.62), kept(0.591, 5.62)])


def test_degrees_of_freedom_are_the_trace_of_the_fit():
    for v, answers in draws(CARD, "How flexible is this fit?"):
        design = design_with(np.diag([v["a"], v["b"], v["c"]]))
        assert answers == approx([np.trace(design @ ridge(design, np.eye(3), v["lambda"]))])


def test_the_rescaled_penalty_keeps_the_fit():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(6, 3)), rng.normal(size=6)
    for v, (penalty,) in draws(CARD, "A change of units"):
        assert v["c"] * x @ ridge(v["c"] * x, y, penalty) == approx(x @ ridge(x, y, v["lambda"]))


def test_the_filter_formula():
    for v, answers in draws(CARD, "The fraction kept"):
        assert answers == approx([kept(v["d"] ** 2, v["lambda"])])
