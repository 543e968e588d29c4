from functools import partial

import numpy as np
import pytest

from tests.cards import example, support

states = partial(support.states, "early-stopping")
draws = partial(support.draws, "early-stopping")


def descend(design, y, eta, steps, start=0.0):
    weights = np.zeros(design.shape[1]) + start
    for _ in range(round(steps)):
        weights = weights + eta * design.T @ (y - design @ weights)
    return weights


def one_direction(squared, eta, steps, target=1.0, start=0.0):
    design = np.array([[np.sqrt(squared)]])
    return descend(design, design[0] * target, eta, steps, start)[0]


def ridge_fraction(squared, penalty):
    design = np.sqrt([[squared], [penalty]])
    return np.linalg.lstsq(design, [np.sqrt(squared), 0])[0][0]


@pytest.mark.parametrize("shape", [(8, 3), (3, 8)])
def test_gradient_descent_filters_each_direction(shape):
    rng = np.random.default_rng(0)
    design, y = rng.normal(size=shape), rng.normal(size=shape[0])
    u, d, _ = np.linalg.svd(design, full_matrices=False)
    filters = 1 - (1 - 0.02 * d**2) ** 7
    assert design @ descend(design, y, 0.02, 7) == pytest.approx(u @ (filters * (u.T @ y)))
    assert descend(design, y, 1.9 / d[0] ** 2, 1000) == pytest.approx(np.linalg.pinv(design) @ y)
    assert np.linalg.norm(descend(design, y, 2.1 / d[0] ** 2, 200)) > 1e3


def test_the_two_matches_and_the_gap_between_the_filters():
    eta, steps = 0.001, 2000
    assert one_direction(1e-4, eta, steps) == pytest.approx(ridge_fraction(1e-4, 1 / (eta * steps)), rel=1e-3)
    assert one_direction(np.log(2) / (eta * steps), eta, steps) == pytest.approx(0.5, rel=1e-3)
    for squared in (0.1, 1, 10):
        assert one_direction(squared, eta, steps) > ridge_fraction(squared, 1 / (eta * steps))
    states(one_direction(0.5, eta, steps), "0.632")


def test_the_six_filters():
    filters = [one_direction(squared, 0.01, 100) for squared in (10, 1, 0.1)]
    filters += [ridge_fraction(squared, 1) for squared in (10, 1, 0.1)]
    for value, figure in zip(filters, ["1.000", "0.634", "0.0952", "0.909", "0.5", "0.0909"], strict=True):
        states(value, figure)
    [(_, answers)] = draws("Strong, middling and weak")
    assert answers == pytest.approx(filters)
    [(_, answers)] = draws("One direction after 100 steps")
    assert answers == pytest.approx([filters[1], filters[4]])


def test_the_two_paths_on_the_season():
    u, d, vt = np.linalg.svd(example.season_design(), full_matrices=False)
    directions = example.season_design(example.YEAR_X) @ vt.T / d
    signal = example.true_curve(example.SEASON_X)
    steps = np.arange(1, 5001)[:, None]

    def risks(filters):
        bias = signal.mean() + (filters * (u.T @ signal)) @ directions.T - example.true_curve(example.YEAR_X)
        variance = example.NOISE_VARIANCE * (1 / 30 + filters**2 @ directions.T**2)
        return example.NOISE_VARIANCE + (bias**2 + variance) @ example.YEAR_WEIGHTS

    def descent(eta):
        return risks(1 - (1 - eta * d**2) ** steps)

    def ridge(penalties):
        return risks(d**2 / (d**2 + penalties))

    eta = 1 / d[0] ** 2
    states(d[0] ** 2, "47.6")
    assert np.sum(eta * d**2 >= 0.56) == 13
    assert descent(eta).argmin() + 1 == 3
    states(descent(eta).min(), "0.130")
    states(ridge(steps / 100).min(), "0.137")
    for size, constant, figure in [(1, 1, "0.108"), (0.1, 1, "0.074"), (0.1, np.log(2), "0.053"), (0.1, 0.6, "0.048")]:
        states(abs(descent(size * eta) - ridge(constant / (size * eta * steps))).max(), figure)


def test_how_much_is_fitted():
    for v, answers in draws("How much is fitted?"):
        assert answers == pytest.approx([one_direction(v["d2"], v["eta"], v["t"])])


def test_a_warm_start():
    for v, answers in draws("A warm start"):
        assert answers == pytest.approx([one_direction(v["d2"], 0.1, v["t"], v["z"], v["a"])])


def test_how_long_to_train():
    weak = 1e-6
    for v, [steps] in draws("How long to train?"):
        assert steps == pytest.approx(round(steps))
        update = np.array([[1 - v["eta"] * weak, v["eta"] * weak], [0, 1]])
        fitted = np.linalg.matrix_power(update, round(steps))[0, 1]
        assert fitted == pytest.approx(ridge_fraction(weak, v["lambda"]), rel=1e-4)


def test_the_filter_as_a_formula():
    # The formula is asked at fractional t, so take a fractional power of the update on (weight, 1).
    for v, answers in draws("The fraction fitted, as a formula"):
        pull = v["eta"] * v["d"] ** 2
        values, vectors = np.linalg.eig([[1 - pull, pull], [0, 1]])
        power = (vectors * values ** v["t"]) @ np.linalg.inv(vectors)
        assert answers == pytest.approx([power[0, 1]])
