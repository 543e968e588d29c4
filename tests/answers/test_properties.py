import math
import re
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.answers.arithmetic import show
from app.answers.expression import Unreadable, parse

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

VALUES = {"x": Fraction(3, 2), "n": Fraction(7), "lambda": Fraction(2, 5)}
FLOATS = {name: float(value) for name, value in VALUES.items()}
PIECES = [*"0127.,+-*/^%()[]{}|_ exnλ²½√\\=", "sqrt", "ln", "log2", "max(", "choose(", r"\frac", "pi", "e3"]

soup = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
leaves = st.sampled_from([*VALUES, "2", "3", "0.5", "11"])


def grow(parts):
    """Text that Python reads too, with brackets left out at random so that precedence matters."""
    return st.one_of(
        st.tuples(parts, st.sampled_from("+-*/"), parts).map("".join),
        st.tuples(st.sampled_from(["-{}", "({})", "abs({})", "({})**2", "({})**-1", "x**2*{}"]), parts).map(
            lambda pair: pair[0].format(pair[1])
        ),
        st.tuples(parts, parts).map(lambda pair: "max({}, {})".format(*pair)),
    )


arithmetic = st.recursive(leaves, grow, max_leaves=10)


@seeded
@given(arithmetic)
def test_it_agrees_with_python_on_exact_fractions(text):
    source = re.sub(r"[0-9.]+", r"Fraction('\g<0>')", text).replace("lambda", "penalty")
    try:
        expected = eval(source, {"Fraction": Fraction, "penalty": VALUES["lambda"], **VALUES})
    except ZeroDivisionError:
        with pytest.raises(Unreadable, match="zero"):
            parse(text, VALUES).evaluate(FLOATS)
    else:
        assert parse(text, VALUES).evaluate(FLOATS) == pytest.approx(float(expected), rel=1e-11, abs=0)


@seeded
@given(arithmetic)
def test_the_reading_shown_has_the_value_marked(text):
    expression = parse(text, VALUES)
    try:
        value = expression.evaluate(FLOATS)
    except Unreadable:
        return
    assert parse(expression.tex(), VALUES).evaluate(FLOATS) == pytest.approx(value, rel=1e-11, abs=0)


@settings(seeded, max_examples=600)
@given(soup | st.text(max_size=12))
def test_any_text_gives_a_finite_number_or_a_message(text):
    with suppress(Unreadable):
        expression = parse(text, VALUES)
        assert expression.tex().count("{") == expression.tex().count("}")
        assert math.isfinite(expression.evaluate(FLOATS))


@seeded
@given(st.floats(min_value=-1e300, max_value=1e300, allow_subnormal=False))
def test_a_shown_number_is_plain_and_reads_back(value):
    shown = show(value)
    assert re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", shown)
    assert shown != "-0"
    assert parse(shown).evaluate({}) == pytest.approx(value, rel=5e-4, abs=0)
