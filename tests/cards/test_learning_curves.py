import numpy as np
import sympy as sp
from numpy.polynomial import legendre
from pytest import approx
from scipy import optimize, stats

from tests.cards.example import NOISE_VARIANCE, YEAR_WEIGHTS, YEAR_X, bias_variance, smoother, true_curve
from tests.cards.support import draws, states

CARD = "learning-curves"


def grid(n):
    return (np.arange(n) + 0.5) / n


def grid_error(n, degree):
    return NOISE_VARIANCE + sum(bias_variance(degree, days=grid(n)))


def power_law(errors):
    """(Exponent, floor, next error), by searching for the floor that makes the log-log plot straight."""
    errors = np.array(errors)
    floor = optimize.brentq(lambda a: np.diff(np.log(errors - a), 2)[0], -1, errors[-1] - 1e-9)
    line = stats.linregress(np.log([1, 4, 16]), np.log(errors - floor))
    return -line.slope, floor, floor + np.exp(line.intercept) * 64**line.slope


def cosine_fit_error(n, p, noise, missed):
    """Least squares on p cosines, when the truth is the next cosine, with mean square `missed`."""
    train, test = (np.cos(np.pi * np.outer(grid(rows), np.arange(p + 1))) for rows in (n, 64))
    predict = test[:, :p] @ np.linalg.pinv(train[:, :p])
    bias = np.sqrt(2 * missed) * (predict @ train[:, p] - test[:, p])
    return noise + (bias**2).mean() + noise * (predict**2).sum(axis=1).mean()


def test_average_variance_is_df_over_n_and_ridge_stays_below_it():
    hat, ridge = smoother(degree=5), smoother(penalty=5)
    assert np.trace(hat @ hat.T) == approx(6)
    assert np.trace(ridge @ ridge.T) < np.trace(ridge)


def test_the_line_has_the_stated_floor():
    x, a, b = sp.symbols("x a b")
    curve = sp.sin(2 * sp.pi * x)
    assert sp.integrate(x * curve, (x, 0, 1)) == -1 / (2 * sp.pi)
    gap = sp.integrate(sp.expand((curve - a - b * x) ** 2), (x, 0, 1))
    missed = gap.subs(sp.solve([gap.diff(a), gap.diff(b)], [a, b]))
    assert sp.simplify(missed - sp.Rational(1, 2) + 3 / sp.pi**2) == 0
    states(CARD, float(missed), "0.196")
    states(CARD, NOISE_VARIANCE + float(missed), "0.286")
    for _, answers in draws(CARD, "A line with unlimited data"):
        assert answers == approx([NOISE_VARIANCE + float(missed)])


def test_degree_twelve_on_a_grid():
    for n, figure in [(50, "1.29"), (100, "1.19"), (1000, "1.17")]:
        states(CARD, n * (grid_error(n, 12) - NOISE_VARIANCE), figure)
    states(CARD, grid_error(13, 12), "418")
    states(CARD, grid_error(15, 12), "15.4")
    hat = smoother(grid(50), 12, days=grid(50))
    total_variance = NOISE_VARIANCE * (hat**2).sum()
    states(CARD, total_variance / 0.01, "117")
    states(CARD, NOISE_VARIANCE + total_variance / 50, "0.113")


def test_random_days_cost_more_than_a_grid():
    curve = true_curve(YEAR_X)
    line = np.polynomial.Polynomial.fit(YEAR_X, curve, 1, w=np.sqrt(YEAR_WEIGHTS))
    misfit = (curve - line(YEAR_X)) ** 2
    leverage = 1 + 12 * (YEAR_X - 0.5) ** 2
    # The sandwich variance of a misspecified fit, per row.
    states(CARD, YEAR_WEIGHTS @ ((NOISE_VARIANCE + misfit) * leverage), "0.632")
    states(CARD, 1000 * (grid_error(1000, 1) - NOISE_VARIANCE - YEAR_WEIGHTS @ misfit), "0.18")

    # Degree 12 follows the sine so closely that its excess is all variance.
    days = np.random.default_rng(1).random((3000, 50))
    predict = legendre.legvander(2 * YEAR_X - 1, 12) @ np.linalg.pinv(legendre.legvander(2 * days - 1, 12))
    assert NOISE_VARIANCE * (1 + np.median((predict**2).sum(axis=2) @ YEAR_WEIGHTS)) == approx(0.19, abs=0.01)


def test_more_rows_hurt_below_the_threshold():
    for n, figure in [(50, "2.02"), (95, "24.75")]:
        states(CARD, 1 + n * stats.invgamma.mean((100 - n + 1) / 2, scale=0.5), figure)


def test_the_worked_power_laws():
    exponent, floor, following = power_law([0.1632, 0.1316, 0.1158])
    for value, figure in [(exponent, "0.5"), (floor, "0.100"), (0.1632 - floor, "0.0632"), (following, "0.108")]:
        states(CARD, value, figure)
    for _, answers in draws(CARD, "Three training runs"):
        assert answers == approx([exponent, floor, following])
    for value, figure in zip(power_law([3.2, 2.6, 2.3]), ["0.5", "2.0", "2.15"], strict=True):
        states(CARD, value, figure)


def test_the_next_run_problem_matches_a_fitted_law():
    for v, answers in draws(CARD, "The next run"):
        assert answers == approx(list(power_law([v["L1"], v["L2"], v["L3"]])[1:]))


def test_the_more_rows_problem_matches_refitting():
    for v, answers in draws(CARD, "What more rows would buy"):
        n, p, k = (int(v[name]) for name in "npk")
        assert v["now"] == approx(cosine_fit_error(n, p, v["s2"], v["B"]))
        assert answers == approx([cosine_fit_error(k * n, p, v["s2"], v["B"])])


def test_the_formula_problem_matches_a_fit():
    for v, answers in draws(CARD, "The curve as a formula"):
        # Counts are drawn as reals, so scale a fit's cost per coefficient and per row.
        two, three = (cosine_fit_error(40, p, v["sigma"] ** 2, v["B"]) for p in (2, 3))
        assert answers == approx([two + (three - two) * (40 * v["p"] / v["n"] - 2)])
