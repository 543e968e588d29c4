"""The figures on the reference and lesson pages, recomputed from the data."""

from datetime import UTC, datetime, timedelta
from math import comb
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from app.paths import BUILT_IN_CARDS
from app.protocol import rules
from app.protocol.standing import Sighting, standing
from tests.cards import example
from tests.cards.support import states

EXAMPLE = "generalization/pages/running-example.md"
NOTATION = "generalization/pages/notation.md"
PROTOCOL = "generalization/pages/protocol.md"
SHEET = "generalization/pages/formula-sheet.md"

# The four points that every lesson uses.
X = np.array([0.0, 1, 2, 3])
Y = np.array([1.0, 3, 2, 6])


def lesson(name):
    return f"regression/pages/{name}.md"


def text(page):
    return (BUILT_IN_CARDS / page).read_text(encoding="utf-8")


def row_shows(page, label, values):
    """The table rows with this label, joined in order, hold these values at their printed precision."""
    rows = [line for line in text(page).splitlines() if line.startswith(f"| {label} |")]
    cells = [cell.strip() for row in rows for cell in row.replace(",", "|").split("|")[2:-1]]
    for cell, value in zip(cells, values, strict=True):
        places = len(cell.partition(".")[2])
        # A short figure is exact; a rounded one has three significant digits.
        rounded = len(cell.replace(".", "").lstrip("−0")) >= 3
        assert float(cell.replace("−", "-")) == pytest.approx(round(value, places) if rounded else value, abs=1e-6)


def residuals(degree):
    return Y - np.polyval(np.polyfit(X, Y, degree), X)


def left_out_residuals(degree):
    return np.array([Y[i] - np.polyval(np.polyfit(np.delete(X, i), np.delete(Y, i), degree), X[i]) for i in range(4)])


def argmin(loss):
    return optimize.minimize_scalar(loss, bounds=(-5, 5), method="bounded", options={"xatol": 1e-10}).x


def test_pilot_days_and_next_year():
    truth = example.true_curve(example.PILOT_X)
    row_shows(EXAMPLE, "Month $m$", [*example.PILOT_MONTHS, *example.NEXT_YEAR_MONTHS])
    row_shows(EXAMPLE, "Response $y$", [*example.PILOT_Y, *example.NEXT_YEAR_Y])
    row_shows(EXAMPLE, "True curve $f$", truth)
    row_shows(EXAMPLE, r"Noise $\varepsilon$", example.PILOT_Y - truth)
    assert (example.PILOT_MONTHS.mean(), example.PILOT_Y.mean()) == pytest.approx((6, 0))
    states(EXAMPLE, 6 * example.PILOT_MONTHS.var(), "70")
    states(EXAMPLE, example.true_curve(example.JULY_20), "0.866")
    states(EXAMPLE, 1000 * np.sqrt(example.NOISE_VARIANCE), "300")


def test_season_spectrum():
    squares = np.linalg.svd(example.season_design(), compute_uv=False) ** 2
    for first in (1, 6, 11):
        row_shows(EXAMPLE, f"{first} to {first + 4}", squares[first - 1 : first + 4])
    states(EXAMPLE, squares.sum(), "450")
    states(EXAMPLE, example.SEASON_LAMBDA, "5.62")
    states(NOTATION, squares[0], "47.6")
    states(NOTATION, squares[-1], "0.591")
    states(NOTATION, 1 / squares[0], "0.0210")


def test_stations():
    covariance = example.STATION_COVARIANCE
    states(EXAMPLE, len(covariance), "80")
    states(EXAMPLE, covariance[0, 4], "0.8")
    assert (np.diag(covariance) == 1).all()
    assert ((covariance != 0).sum(axis=1) == 5).all()
    # The suggested sparse coefficients give the variance of demand that Card 3 quotes.
    sparse = np.repeat([0.5, -0.5, 0], [5, 5, 70])
    assert sparse @ covariance @ sparse + example.STATION_NOISE_VARIANCE == pytest.approx(14.5)


@pytest.mark.parametrize(("degree", "penalty"), [(0, 0), (3, 0), (15, example.SEASON_LAMBDA)])
def test_exact_errors_match_refitted_seasons(degree, penalty):
    days = (np.arange(2000) + 0.5) / 2000
    # Fits are linear in the responses, so the clean curve and one unit of noise on each day determine both parts.
    responses = np.column_stack([example.true_curve(example.SEASON_X), np.eye(30)])
    design = np.block(
        [
            [np.ones((30, 1)), example.season_design(degree=degree)],
            [np.zeros((degree, 1)), np.sqrt(penalty) * np.eye(degree)],
        ]
    )
    weights = np.linalg.lstsq(design, np.vstack([responses, np.zeros((degree, 31))]))[0]
    fits = weights[0] + example.season_design(days, degree) @ weights[1:]
    squared_bias = np.mean((fits[:, 0] - example.true_curve(days)) ** 2)
    variance = example.NOISE_VARIANCE * np.mean((fits[:, 1:] ** 2).sum(axis=1))
    assert example.bias_variance(degree, penalty) == pytest.approx((squared_bias, variance), rel=2e-3)


def test_expected_maximum_of_ten_normals():
    mean, _ = integrate.quad(lambda z: z * 10 * stats.norm.pdf(z) * stats.norm.cdf(z) ** 9, -8, 8)
    states(SHEET, mean, "1.539")


def test_the_vc_bound_still_counts_every_labelling_at_n_equal_to_h():
    assert r"h \ln(en/h)" in text(SHEET)
    for h, n in [(5, 5), (5, 6), (5, 100)]:
        assert np.log(sum(comb(n, size) for size in range(h + 1))) <= h * np.log(np.e * n / h)


def test_the_learning_curve_needs_many_rows_even_on_a_grid():
    def ratio(rows):
        _, variance = example.bias_variance(12, days=(np.arange(rows) + 0.5) / rows)
        return variance / (example.NOISE_VARIANCE * 13 / rows)

    assert ratio(15) > 100
    assert ratio(300) == pytest.approx(1, rel=0.01)


def test_sheet_has_24_blocks_and_links_every_card():
    blocks = text(SHEET).split("\n### ")[1:]
    assert len(blocks) == 24
    assert all("$$" in block and "[Card " in block for block in blocks)
    assert all(f"[Card {number}](../{number:02}-" in text(SHEET) for number in range(1, 20))


@pytest.mark.parametrize(
    ("scale", "power", "printed", "factor"),
    [(1, 2, r"\alpha", 1), (1 / 4, 2, r"n\alpha", 4), (1 / 2, 1, r"2\alpha", 2), (1 / 8, 1, r"2n\alpha", 8)],
)
def test_converted_penalties_give_the_same_fit(scale, power, printed, factor):
    def fit(scale, penalty):
        return argmin(lambda w: scale * np.sum((Y - w * X) ** 2) + penalty * abs(w) ** power)

    assert f"| ${printed}$ |" in text("generalization/pages/conventions.md")
    assert fit(scale, 0.7) == pytest.approx(fit(1, 0.7 * factor))


def test_protocol_page_gives_the_rules_that_run():
    hour = timedelta(hours=1)
    phrases = [f"| {'★' * stars} | {seconds // 60} minutes |" for stars, seconds in rules.LIMIT_SECONDS.items()]
    phrases += [f"In {rules.AFTER_A_MISS // hour} hours", f"In {rules.AFTER_A_PASS.days} days"]
    phrases += [f"less than {rules.JUST_SEEN // hour} hours", f"turns over at {rules.TURNOVER:%H:%M}"]
    assert [phrase for phrase in phrases if phrase not in text(PROTOCOL)] == []


def test_protocol_example_follows_the_rules():
    monday = datetime(2026, 1, 5, 19, tzinfo=UTC)
    attempts = [(0, "marked"), (1, "clean"), (48, "clean"), (9 * 24, "clean")]
    history = [Sighting(monday + timedelta(hours=hours), ZoneInfo("UTC"), outcome) for hours, outcome in attempts]
    rows = text(PROTOCOL).split("| Day | Attempt | State | Next |\n")[1].splitlines()[1:5]
    for count, row in enumerate(rows, 1):
        after = standing(history[:count])
        due = {"48h": f"{after.due_at:%A}", "week": f"Next {after.due_at:%A}", "upkeep": "Upkeep"}[after.due_reason]
        assert row.endswith(f"| {after.state.capitalize()} | {due} |")


def test_line_through_the_four_points():
    page = lesson("least-squares")
    slope, intercept = np.polyfit(X, Y, 1)
    row_shows(page, "Input $x$", X)
    row_shows(page, "$y$", Y)
    row_shows(page, "Fitted", intercept + slope * X)
    row_shows(page, "Residual", residuals(1))
    states(page, X.mean(), "1.5")
    states(page, slope, "1.4")
    states(page, intercept, "0.9")
    states(page, residuals(1) @ residuals(1), "4.2")


def test_leverages_and_left_out_residuals():
    page = lesson("hat-matrix")
    row_shows(page, "Leverage", [np.polyval(np.polyfit(X, unit, 1), x) for x, unit in zip(X, np.eye(4), strict=True)])
    row_shows(page, "Residual", residuals(1))
    row_shows(page, "Residual when left out", left_out_residuals(1))


def test_training_error_by_degree():
    row_shows(lesson("overfitting"), "Training MSE", [np.mean(residuals(degree) ** 2) for degree in range(4)])


@pytest.mark.parametrize(("label", "power"), [("Ridge slope", 2), ("Lasso slope", 1)])
def test_penalised_slopes(label, power):
    x, y = X - X.mean(), Y - Y.mean()
    penalties = [0, 2, 5, 14]

    def slope(penalty):
        return argmin(lambda w: np.sum((y - w * x) ** 2) + penalty * abs(w) ** power)

    assert (x @ x, x @ y) == (5, 7)
    row_shows(lesson("regularization"), r"Penalty $\lambda$", penalties)
    row_shows(lesson("regularization"), label, [slope(penalty) for penalty in penalties])


def test_three_scores_by_degree():
    page = lesson("model-selection")
    degrees = np.arange(3)
    rss = np.array([residuals(degree) @ residuals(degree) for degree in degrees])
    row_shows(page, "$R^2$", 1 - rss / (4 * Y.var()))
    row_shows(page, "Adjusted $R^2$", 1 - rss / (3 - degrees) / Y.var(ddof=1))
    row_shows(page, "Leave-one-out MSE", [np.mean(left_out_residuals(degree) ** 2) for degree in degrees])


def test_a_useless_column_raises_adjusted_r2_about_a_third_of_the_time():
    # The score rises exactly when the column's F statistic exceeds 1.
    assert stats.f.sf(1, 1, 100) == pytest.approx(1 / 3, abs=0.02)


@pytest.mark.parametrize(("degree", "left"), [(10, 1), (11, 0)])
def test_residual_degrees_of_freedom_on_twelve_points(degree, left):
    assert 12 - np.linalg.matrix_rank(np.vander(np.linspace(-1, 1, 12), degree + 1)) == left


@pytest.mark.parametrize("degree", [2, 3])
def test_polynomial_kernel_divides_each_penalty_by_a_binomial(degree):
    kernel = (1 + np.outer(X, X)) ** degree
    powers = np.vander(X, degree + 1, increasing=True)
    penalty = np.diag([2 / comb(degree, j) for j in range(degree + 1)])
    primal = powers @ np.linalg.solve(powers.T @ powers + penalty, powers.T @ Y)
    assert kernel @ np.linalg.solve(kernel + 2 * np.eye(4), Y) == pytest.approx(primal)
