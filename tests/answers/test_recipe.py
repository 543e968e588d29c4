import pytest

from app.answers.draws import answers, draw
from app.answers.recipe import RecipeError, read_recipe


@pytest.mark.parametrize(
    ("block", "kind", "letters"),
    [
        ("let a = 2\nanswer a", "fixed", ()),
        ("draw a from 1, 2\r\n\r\nanswer a\r\n", "fresh", ()),
        ("draw a from 1, 2\nanswer a d λ\nvary d from 1 to 2\nvary λ from 1 to 2", "formula", ("d", "λ")),
    ],
)
def test_the_kind_follows_from_the_lines(block, kind, letters):
    recipe = read_recipe(block)
    assert (recipe.kind, recipe.letters) == (kind, letters)


def test_labels_may_hold_equals_signs_and_may_be_missing():
    recipe = read_recipe("tag Drill 7\nanswer $w$ at $\\lambda = 2$ = 1/4\nanswer 3")
    assert [box.label for box in recipe.boxes] == ["$w$ at $\\lambda = 2$", ""]
    assert answers(recipe, draw(recipe, 0)) == [0.25, 3]
    assert recipe.tag == "Drill 7"


@pytest.mark.parametrize(
    ("block", "line", "cause"),
    [
        ("", 0, "no answer"),
        ("answer 1\n\nrecipe 2", 2, "cannot start with “recipe”"),
        ("let a = 1\nanswer b", 1, "Use only a"),
        ("let a = b\nlet b = 1\nanswer a", 0, "not known"),
        ("let a = 1\nanswer 1/(a - 1)", 1, "divides by zero"),
        ("slip 2: Twice.\nanswer 1", 0, "under an answer"),
        ("answer 1\nslip 2", 1, "needs a message"),
        ("answer 1\nslip 1.004: Near.", 1, "would be marked right"),
        ("answer 1\nslip 1.04: Near.\nwithin 5%", 1, "would be marked right"),
        ("answer 1\nwithin -1", 1, "negative"),
        ("answer 1\nexact 2", 1, "of its own"),
        ("draw a 1, 2\nanswer a", 0, "as in “draw"),
        ("draw a from 1,,2\nanswer a", 0, "nothing to read"),
        ("let 2a = 1\nanswer 1", 0, "not a name"),
        ("let sign = 1\nanswer 1", 0, "taken"),
        ("let lambda_1 = 1\nlet λ1 = 2\nanswer 1", 1, "taken"),
        ("let a = 1\nrequire a = 1\nanswer a", 1, "compares"),
        ("vary d from 1, 2\nanswer d", 0, "Give a range"),
        ("vary d from 1 to 2\ndraw a from d, 2\nanswer d", 1, "cannot depend"),
        pytest.param("answer 1\n" * 1000, 0, "8000 characters", id="long"),
    ],
)
def test_a_fault_names_its_line_and_cause(block, line, cause):
    with pytest.raises(RecipeError, match=cause) as fault:
        read_recipe(block)
    assert fault.value.line == line


def test_a_chain_of_formulas_cannot_grow_without_bound():
    doubling = "".join(f"let a{i + 1} = a{i} a{i}\n" for i in range(60))
    with pytest.raises(RecipeError, match="too long"):
        read_recipe(f"vary a0 from 1 to 2\n{doubling}answer a60")
