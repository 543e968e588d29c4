import pytest

from app.answers.draws import answers, draw, fill, points
from app.answers.expression import Unreadable
from app.answers.recipe import RecipeError, read_recipe


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("draw x from -1, 1/3,2, max(4,5)\nanswer x", {-1, 1 / 3, 2, 5}),
        ("draw x from -0.2 to 0.3 by 0.1\nanswer x", {-0.2, -0.1, 0, 0.1, 0.2, 0.3}),
        ("draw x from 0 to 1 by 1/3\nanswer x", {0, 1 / 3, 2 / 3, 1}),
        ("let n = 10\ndraw x from n/2 to n - 3\nanswer x", {5, 6, 7}),
        ("draw x from 1 to 6\nrequire 2 < x ≤ 4\nanswer x", {3, 4}),
        ("draw x from 0.1, 0.2\nrequire x + 0.2 == 0.3\nanswer x", {0.1}),
        ("draw x from 0.1, 0.2\nrequire x + 0.2 > 0.3\nanswer x", {0.2}),
        ("draw x from -1 to 2\nanswer 1/sqrt(x)", {1, 2}),
        ("draw x from 0 to 3\nanswer x^2\nslip 2x: Doubled.", {1, 3}),
        ("draw x from 0 to 2\nanswer x\nslip 9: Not <<1/x>>.", {1, 2}),
        ("draw x from 1, 2\nvary d from 1 to 2\nanswer d^x\nslip d: No power.", {2}),
    ],
)
def test_draws_cover_exactly_the_sound_values(block, expected):
    recipe = read_recipe(block)
    assert {draw(recipe, seed)["x"] for seed in range(40)} == expected


def test_a_seed_decides_the_draw_even_from_a_vast_range():
    recipe = read_recipe("draw x from 0 to 1e30 by 1e-12\nlet y = 2x\nanswer y")
    values = draw(recipe, 5)
    assert values == draw(recipe, 5) != draw(recipe, 6)
    assert answers(recipe, values) == [values["y"]] == [2 * values["x"]]


@pytest.mark.parametrize(
    ("block", "line", "cause"),
    [
        ("draw x from 1, 2\nrequire x > 2\nanswer x", 1, "does not hold"),
        ("draw x from 1, 2\nrequire x > 1\nanswer x\nslip 2: Same.", 3, "marked right"),
        ("draw x from 2 to 1\nanswer x", 0, "empty"),
        ("draw x from 1 to 2 by 0\nanswer x", 0, "above 0"),
        ("answer 1\nslip 2: Not <<y>>.", 1, "“y” is not known"),
        ("vary d from 1 to 2\nanswer sqrt(-d)", 1, "no real value"),
        ("vary d from 1 to 2\nanswer 2d\nslip d + d: Same.", 2, "marked right"),
    ],
)
def test_a_hopeless_recipe_is_reported(block, line, cause):
    with pytest.raises(RecipeError, match=cause) as fault:
        draw(read_recipe(block), 0)
    assert fault.value.line == line


def test_points_lie_in_the_domain_and_keep_the_drawn_values():
    recipe = read_recipe("let c = 3\nvary n from 1 to 9 by 1\nvary p from 0 to 9\nrequire p < n\nanswer sqrt(p - c)")
    found = points(recipe, draw(recipe, 0), 1)
    assert found == points(recipe, {"c": 3}, 1) != points(recipe, {"c": 3}, 2)
    assert {point["n"] for point in found} == {4, 5, 6, 7, 8, 9}
    assert all(point["c"] <= point["p"] < point["n"] for point in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<<0.1 + 0.2>> <<1e-5>> <<0a>> <<1e21>>", "0.3 0.00001 0 1000000000000000000000"),
        ("<<1/3>> <<1.23456>> <<1.234567>> <<0.3840001>>", "0.3333 1.23456 1.235 0.3840"),
        ("<<2^20>> <<123456.789>>", "1048576 123457"),
        ("<<a>> <<(a)>> <<(n)>> <<(a + 1)/(n - 9)>>", "-2 (-2) 10 -1"),
        ("$x^<<n>> y_<<n>> z^{<<a>>}$ _<<n>>_", "$x^{10} y_{10} z^{-2}$ _10_"),
        ("$0<<<n>>$ and $<<n>>>0$", "$0<10$ and $10>0$"),
    ],
)
def test_filled_values_suit_tex_and_prose(text, expected):
    recipe = read_recipe("let a = -2\nlet n = 10\nanswer a")
    assert fill(text, recipe, draw(recipe, 0)) == expected


def test_a_letter_has_no_value_to_fill():
    with pytest.raises(Unreadable, match="In <<d>>: “d” has no value"):
        fill("<<d>>", read_recipe("vary d from 1 to 2\nanswer d"), {})
