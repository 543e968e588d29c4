import pytest

from app.answers.draws import draw
from app.answers.expression import Unreadable
from app.answers.marking import Verdict, mark, reading, solution_tex
from app.answers.recipe import RecipeError, read_recipe

RIDGE = "vary d from 0.5 to 3\nvary lambda from 0.1 to 5\nanswer d^2/(d^2 + lambda)\nslip d/(d + lambda): Square $d$."
LASSO = "vary z from -5 to 5\nvary lambda from 0.5 to 4\nanswer sign(z) max(|z| - lambda/2, 0)"
VECTOR = "answer 2\nanswer 0\nanswer -0.5\nslip 0.5: Mind the sign: it is not <<1/2>>."


def marked(block, *typed):
    recipe = read_recipe(block)
    return mark(recipe, draw(recipe, 0), typed)


@pytest.mark.parametrize(
    ("block", "right", "wrong", "unreadable"),
    [
        ("answer -0.570", ["−0.570", "-.57", "-0.570\u202c"], ["0.57", "-0.6"], ["nan", "1_0", ""]),
        ("answer 0.384\nwithin 0.001", ["0.385", "0.383", "0,384"], ["0.3851"], ["1/0", "9^9^9", "sqrt(-1)"]),
        ("answer 1170", ["1170", "1175.85"], ["1175.9"], ["1,170", "1 170"]),
        ("answer 0", ["-0.0", "0.1 + 0.2 - 0.3", "1e-16"], ["0.0001"], []),
        ("answer sqrt(2)^2 - 2", ["0"], ["0.0001"], []),
        ("answer 1e-15", ["10^-15"], ["0"], []),
        ("answer 1000\nexact", ["1000", "0.1 * 3/0.0003"], ["1001", "1000.0001"], []),
        ("answer 50\nwithin 2%", ["49", "51"], ["51.1"], []),
        ("let n = 4\nanswer n", ["4"], [], ["n"]),
        (RIDGE, ["1 - λ/(λ + d²)", "1/(1 + lambda/d^2)"], ["1.001d^2/(d^2 + λ)", "0.5"], ["d_j", "d/0", "d 9^9^9"]),
        (RIDGE, [], ["sqrt(d - 1)^2 d^2/((d - 1)(d^2 + λ))", "sqrt(-d)"], ["sqrt(-1)"]),
        (LASSO, ["max(z - λ/2, 0) + min(z + λ/2, 0)"], ["z - sign(z)λ/2", "max(z - λ/2, 0)"], []),
        ("vary m from 4 to 8\nanswer m^2 - m + 2", ["2choose(m, 2) + 2"], ["2^m"], []),
        ("vary x from 0 to 2\nanswer (x - 1)^4", ["x^4 - 4x^3 + 6x^2 - 4x + 1"], ["0"], []),
        ("vary d from 1 to 2\nlet q = d + 1\nanswer 2q", ["2d + 2"], ["2d + 1"], ["2q"]),
    ],
)
def test_outcomes(block, right, wrong, unreadable):
    expected = dict.fromkeys(right, "right") | dict.fromkeys(wrong, "wrong") | dict.fromkeys(unreadable, "unreadable")
    assert {text: marked(block, text).outcome for text in expected} == expected


def test_a_vector_names_its_wrong_boxes_and_the_slip():
    assert marked(VECTOR, "1", "0", "1/2") == Verdict(
        "wrong", "Boxes 1 and 3 are wrong.", "Mind the sign: it is not 0.5.", ("1", "0", r"\frac{1}{2} = 0.5"), (0, 2)
    )
    assert marked(VECTOR, "0.5", "0", "-0,5") == Verdict("wrong", "Box 1 is wrong.", "", ("0.5", "0", "-0.5"), (0,))


def test_an_unreadable_box_gives_away_nothing_about_the_others():
    verdict = marked(VECTOR, "7", "", "0.5")
    assert verdict == Verdict("unreadable", "Box 2: There is nothing to read. Type a value.", "", ("7", "", "0.5"))
    assert marked(VECTOR, "2").outcome == "unreadable"


def test_a_formula_slip_is_known_in_any_form():
    assert marked(RIDGE, "1/(1 + λ/d)").slip == "Square $d$."


def test_values_from_another_recipe_are_not_the_learners_fault():
    with pytest.raises(RecipeError, match="no value"):
        mark(read_recipe("draw n from 1, 2\nanswer n"), {"m": 1}, ["1"])


def test_the_preview_works_out_arithmetic_but_not_formulas():
    recipe = read_recipe(RIDGE)
    assert reading(recipe, "2dλ") == r"2 d \lambda"
    assert reading(recipe, "2/3") == r"\frac{2}{3} = 0.6667"
    assert reading(recipe, "2^100") == r"2^{100} = 1.268 \times 10^{30}"
    with pytest.raises(Unreadable, match="divides by zero"):
        reading(recipe, "1/0")


@pytest.mark.parametrize(
    ("block", "tex"),
    [
        ("answer 2/3", "0.6667"),
        ("answer 2/3\nwithin 1e-6", "0.666667"),
        ("answer 200/3\nexact", r"\frac{200}{3}"),
        ("answer 2^20 + 1\nexact", "1048577"),
        (RIDGE, r"\frac{d^{2}}{d^{2} + \lambda}"),
        ("draw c from -2\nvary d from 1 to 2\nanswer c^2 - c d", r"\left(-2\right)^{2} - \left(-2 d\right)"),
        ("draw c from 1/3\nvary d from 1 to 2\nlet q = d + 1\nanswer c q", r"\frac{1}{3} \left(d + 1\right)"),
        ("draw c from 3\nvary d from 1 to 2\nlet q = d^2\nanswer 2c q^2", r"2 \times 3 \left(d^{2}\right)^{2}"),
    ],
)
def test_the_solution_shown_is_itself_marked_right(block, tex):
    recipe = read_recipe(block)
    assert solution_tex(recipe, draw(recipe, 0)) == [tex]
    assert marked(block, tex).outcome == "right"
