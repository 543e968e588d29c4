"""The live figures in the real app. Every page also fails on a script error or a breach of the CSP."""

import numpy as np
import pytest
from numpy.polynomial import Legendre
from playwright.sync_api import expect
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.stats import norm

from app.decks.model import FIGURES
from tests.browser.axe import expect_accessible
from tests.cards import example

PHONE = {"viewport": {"width": 380, "height": 800}, "has_touch": True, "is_mobile": True}
PAGES = {
    "least-squares": "/decks/regression/least-squares",
    "training-curves": "/decks/regression/overfitting",
    "coefficient-paths": "/decks/regression/regularization",
    "polynomial-fit": "/decks/regression/polynomials-and-kernels",
    "bias-variance": "/cards/bias-variance",
    "filters": "/cards/early-stopping",
    "double-descent": "/cards/minimum-norm",
    "importance-weights": "/cards/importance-weighting",
}

# A slider's positions are its stops, in order, so bisect for the one that shows the value.
SLIDE = """(input, wanted) => {
  for (let low = 0, high = Number(input.max); low <= high; ) {
    input.value = (low + high) >> 1;
    input.dispatchEvent(new Event("input"));
    const shown = Number(input.ariaValueText.replace("−", "-"));
    if (shown === wanted) return;
    if (shown < wanted) low = input.valueAsNumber + 1;
    else high = input.valueAsNumber - 1;
  }
  throw new Error(`No stop at ${wanted}`);
}"""


def number(text):
    return float(text.replace("−", "-").replace("∞", "inf").strip("≈ %"))


class Figure:
    def __init__(self, page, name):
        page.goto(PAGES[name])
        self.root = page.locator(f'[data-figure="{name}"]')
        self.root.scroll_into_view_if_needed()
        self.root.locator("output").first.wait_for()
        self.root.scroll_into_view_if_needed()

    def slide(self, label, value):
        self.root.get_by_role("slider", name=label).evaluate(SLIDE, value)

    def setting(self, label):
        return number(self.root.get_by_role("slider", name=label).get_attribute("aria-valuetext"))

    def press(self, label):
        self.root.get_by_role("button", name=label).click()

    def read(self, label):
        return number(self.root.get_by_label(label, exact=True).text_content())

    def shows(self, expected):
        """Read-outs are rounded to three figures, so they may be out by half of the last one."""
        for label, value in expected.items():
            last_figure = 10 ** (np.floor(np.log10(abs(value))) - 2) if 1e-6 < abs(value) < np.inf else 2e-6
            assert self.read(label) == approx(value, abs=0.501 * last_figure), label

    def drawing(self):
        return self.root.locator(".fig-board path").evaluate_all("paths => paths.map(path => path.getAttribute('d'))")


def normals(seed, count):
    modulus = 2**31 - 1
    return norm.ppf([seed * pow(48271, k + 1, modulus) % modulus / modulus for k in range(count)])


def mse(errors):
    return np.mean(errors**2)


def year_error(fit):
    return (
        example.NOISE_VARIANCE + example.YEAR_WEIGHTS @ (fit(example.YEAR_X) - example.true_curve(example.YEAR_X)) ** 2
    )


LINE_X = (np.arange(15) + 0.5) / 3
LINE_Y = 2 + 1.5 * LINE_X + 1.2 * normals(1622219, 15)


def test_least_squares(page):
    figure = Figure(page, "least-squares")
    best = np.polyfit(LINE_X, LINE_Y, 1)
    lowest = mse(LINE_Y - np.polyval(best, LINE_X))
    for intercept, slope in [(5, 0.2), (-1, 2.5), (9, -1)]:
        figure.slide("Intercept", intercept)
        figure.slide("Slope", slope)
        squares = (LINE_Y - intercept - slope * LINE_X) ** 2
        share = 100 * squares.max() / squares.sum()
        figure.shows({"Your MSE": squares.mean(), "Lowest MSE": lowest, "Largest’s share of RSS": share})
    figure.press("Go to the optimum")
    figure.shows({"Your MSE": lowest})
    assert [figure.setting("Slope"), figure.setting("Intercept")] == approx(best, abs=0.005)


def test_training_curves(page):
    figure = Figure(page, "training-curves")
    samples = []
    for draws in np.split(normals(1233334, 240 * 31), [40 * 31]):
        rows = len(draws) // 31
        design = draws[:-rows].reshape(rows, 30) / np.arange(1, 31)
        samples.append((design, design[:, :4].sum(axis=1) + 0.5 * draws[-rows:]))
    u, d, vt = np.linalg.svd(samples[0][0], full_matrices=False)
    weights = (1 - (1 - 0.005 * d**2) ** np.arange(5001)[:, None]) * (u.T @ samples[0][1] / d) @ vt
    training, validation = (((weights @ design.T - y) ** 2).mean(axis=1) for design, y in samples)
    for step in [1, 100, 5000]:
        figure.slide("Step", step)
        figure.shows({"Training loss": training[step], "Validation loss": validation[step]})
    figure.press("Go to the stopping point")
    assert figure.setting("Step") == figure.read("Best step") == validation.argmin()
    figure.shows({"Validation loss": validation.min()})


def test_coefficient_paths_minimise_the_unhalved_loss(page):
    def minimiser(z, penalty, power):
        return minimize_scalar(lambda w: (z - w) ** 2 + penalty * abs(w) ** power, tol=1e-12).x

    figure = Figure(page, "coefficient-paths")
    for penalty in [0, 0.8, 2, 5]:
        figure.slide("Penalty λ", penalty)
        for name, z in {"w₁": 2, "w₂": -1.4, "w₃": 0.8, "w₄": -0.4}.items():
            figure.shows({f"Ridge {name}": minimiser(z, penalty, 2), f"Lasso {name}": minimiser(z, penalty, 1)})


def test_polynomial_fit(page):
    figure = Figure(page, "polynomial-fit")
    x = (np.arange(12) + 0.5) / 12
    for y in example.true_curve(x) + 0.3 * normals(1699996, 24).reshape(2, 12):
        for degree in [0, 3, 10, 11]:
            figure.slide("Degree", degree)
            fit = Legendre.fit(x, y, degree)
            figure.shows({"Training MSE": mse(y - fit(x)), "Test MSE": year_error(fit), "Residual df": 11 - degree})
        figure.press("Redraw the noise")


def test_bias_variance(page):
    figure = Figure(page, "bias-variance")
    for seasons in example.true_curve(example.SEASON_X) + 0.3 * normals(20250720, 1200).reshape(2, 20, 30):
        for degree in [0, 1, 3, 15]:
            figure.slide("Degree", degree)
            bias, variance = example.bias_variance(degree)
            drawn = np.mean([year_error(Legendre.fit(example.SEASON_X, y, degree)) for y in seasons])
            figure.shows({"Squared bias": bias, "Variance": variance, "Test MSE of these 20": drawn})
            figure.shows({"Expected test MSE": example.NOISE_VARIANCE + bias + variance})
        figure.press("Redraw the seasons")


def test_filters(page):
    figure = Figure(page, "filters")
    design = example.season_design()
    rate = np.linalg.norm(design, 2) ** -2

    def check(method, to_weights):
        predict = 1 / 30 + example.season_design(example.YEAR_X) @ to_weights
        bias = predict @ example.true_curve(example.SEASON_X) - example.true_curve(example.YEAR_X)
        error = example.YEAR_WEIGHTS @ (bias**2 + example.NOISE_VARIANCE * (1 + (predict**2).sum(axis=1)))
        figure.shows({f"{method} df": 1 + np.trace(design @ to_weights), f"{method} test MSE": error})

    def ridge(penalty):
        return np.linalg.solve(design.T @ design + penalty * np.eye(15), design.T)

    # It opens on the numbers of Cards 6 and 13.
    figure.shows({"Ridge df": 12.44, "Ridge test MSE": 0.137, "Descent test MSE": 0.130})
    for penalty, steps in [(0.01, 1), (1, 10), (1000, 1000)]:
        figure.slide("Penalty λ", penalty)
        figure.slide("Steps t", steps)
        descent = np.zeros((15, 30))
        for _ in range(steps):
            descent += rate * design.T @ (np.eye(30) - design @ descent)
        check("Ridge", ridge(penalty))
        check("Descent", descent)
        figure.press("Match")
        check("Ridge", ridge(1 / (rate * steps)))


def simulated_risk(features, penalty):
    """Averaged over the noise and the direction of β exactly, and over 60 designs."""
    designs = np.random.default_rng(16).normal(size=(60, 100, features))
    d2 = np.linalg.svd(designs, compute_uv=False) ** 2
    signal = min(features / 20, 1)
    lost = 1 - (1 - (penalty / (d2 + penalty)) ** 2).sum(axis=1) / features
    return np.mean((1.25 - signal) * (1 + (d2 / (d2 + penalty) ** 2).sum(axis=1)) + signal * lost)


def test_double_descent(page):
    figure = Figure(page, "double-descent")
    # Card 16's numbers, and either side of the three infinite ones.
    for features, risk in {200: 1.0025, 1000: 1.178, 98: 24.75, 99: np.inf, 101: np.inf, 102: 25.27}.items():
        figure.slide("Features p", features)
        figure.shows({"MSE, no penalty": risk, "MSE, ridge": risk, "Ratio p/n": features / 100})
    for features, penalty in [(10, 0), (50, 0), (200, 0), (10, 100), (100, 0.1), (100, 1), (200, 10)]:
        figure.slide("Features p", features)
        figure.slide("Penalty λ", penalty)
        assert figure.read("MSE, ridge") == approx(simulated_risk(features, penalty), rel=0.03)


def test_importance_weights(page):
    figure = Figure(page, "importance-weights")
    x = normals(1466665, 100)
    for shift in [0, 1, 2, 2.5]:
        figure.slide("Shift μ", shift)
        weights = np.exp(shift * x - shift**2 / 2)
        figure.shows(
            {
                "Sample ESS": weights.sum() ** 2 / (weights @ weights),
                "Large-n ESS": 100 * np.exp(-(shift**2)),
                "Heaviest 5 rows": 100 * np.sort(weights)[-5:].sum() / weights.sum(),
            }
        )


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_fits_a_phone_and_works_by_keyboard(new_page, name):
    # The figures share their styles, so each colour scheme takes half of them.
    page = new_page(**PHONE, color_scheme=["light", "dark"][FIGURES.index(name) % 2])
    figure = Figure(page, name)
    live = figure.root.locator(".live")
    assert live.evaluate("live => [live.offsetHeight, live.scrollWidth - live.clientWidth]") == [480, 0]
    for slider in figure.root.get_by_role("slider").all():
        before = figure.drawing()
        slider.press("ArrowRight")
        assert figure.drawing() != before
    expect_accessible(page, "figure[data-figure]")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_mouse_moves_the_line_and_a_handle_tilts_it(page):
    figure = Figure(page, "least-squares")
    unit = figure.root.locator(".fig-board").bounding_box()["height"] / 12

    def lift(x, y):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, y - 1)  # The first move only takes hold of a line.
        page.mouse.move(x, y - 2 * unit)
        page.mouse.up()
        return [figure.setting("Intercept"), figure.setting("Slope")]

    first, second = figure.root.locator(".fig-handle").all()
    assert lift(*np.mean([centre(first), centre(second)], axis=0)) == approx([7, 0.2], abs=0.1)
    intercept, slope = lift(*centre(second))
    assert slope == approx(0.2 + 2 / (11 / 3), abs=0.03)
    assert figure.read("Your MSE") == approx(mse(LINE_Y - intercept - slope * LINE_X), rel=0.02)


def test_a_finger_drags_a_handle_and_elsewhere_scrolls_the_page(new_page):
    page = new_page(**PHONE)
    figure = Figure(page, "least-squares")
    screen = page.context.new_cdp_session(page)

    def swipe_up(x, y):
        for step, kind in enumerate(["touchStart", *["touchMove"] * 5]):
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - 10 * step}]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    top = page.evaluate("scrollY")
    swipe_up(*centre(figure.root.locator(".fig-handle").last))
    slope = figure.setting("Slope")
    assert slope > 0.5
    assert page.evaluate("scrollY") == top

    board = figure.root.locator(".fig-board").bounding_box()
    swipe_up(board["x"] + board["width"] - 30, board["y"] + board["height"] - 15)
    page.wait_for_function("top => scrollY > top", arg=top)
    assert figure.setting("Slope") == slope


def test_a_page_loads_only_the_code_of_its_own_figure(page):
    loaded = set()
    page.on("request", lambda request: loaded.add(request.url.rpartition("/")[2]))
    page.goto("/decks/regression/hat-matrix")
    page.get_by_role("main").get_by_role("link").last.scroll_into_view_if_needed()
    page.wait_for_load_state("networkidle")
    assert "page.js" in loaded
    assert not loaded & {"mount.js", "figures.css", "jsxgraphcore.mjs"}

    Figure(page, "polynomial-fit")
    assert {"mount.js", "figures.css", "jsxgraphcore.mjs"} <= loaded
    assert {name for name in FIGURES if f"{name}.js" in loaded} == {"polynomial-fit"}


def test_a_figure_that_cannot_load_says_so(page):
    page.route("**/polynomial-fit.js", lambda route: route.abort())
    page.goto(PAGES["polynomial-fit"])
    page.get_by_role("figure").scroll_into_view_if_needed()
    expect(page.get_by_role("figure")).to_contain_text("This figure did not load")


def test_a_figure_that_is_swapped_in_frees_the_old_one_and_follows_the_window(page):
    figure = Figure(page, "least-squares")
    figure.root.evaluate("""figure => {
      figure.outerHTML = '<figure data-figure="least-squares"><div class="live"></div></figure>';
      document.dispatchEvent(new Event("htmx:after:swap"));
    }""")
    figure.shows({"Your MSE": mse(LINE_Y - 5 - 0.2 * LINE_X)})
    assert page.evaluate("Object.keys(JXG.boards).length") == 1
    page.set_viewport_size(PHONE["viewport"])
    board = figure.root.locator(".fig-board")
    expect(board.locator("> svg")).to_have_css("width", board.evaluate("board => getComputedStyle(board).width"))
