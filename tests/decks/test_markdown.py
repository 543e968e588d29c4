import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.decks.outline import FormatError
from app.decks.typeset import typeset
from tests.decks.files import card_text, read, shown


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (
            r"$\hat{w}_\lambda = \sum_{j} v_j$ and $w^*, b^*$",
            r"⟨\hat{w}_\lambda = \sum_{j} v_j⟩ and ⟨w^*, b^*⟩",
        ),
        (r"\(x_1\) and \[x\] inside", "⟨x_1⟩ and ⟪x⟫ inside"),
        ("Then\n$$\na\n- b\n$$", "Then\n⟪\na\n- b\n⟫"),
        ("costs $5 or $10, so $x$", "costs $5 or $10, so ⟨x⟩"),
        (r"$c = \$5$", r"⟨c = \$5⟩"),
        ("so $$ a $$ holds", "so ⟪ a ⟫ holds"),
        ("so $ a $ holds", "so ⟨ a ⟩ holds"),
        ("$ k $-NN on $ a $/$ b $—or $ c $", "⟨ k ⟩-NN on ⟨ a ⟩/⟨ b ⟩—or ⟨ c ⟩"),
        ("the $ x $-axis, the $ i $'s and $ j $th", "the ⟨ x ⟩-axis, the ⟨ i ⟩’s and ⟨ j ⟩th"),
        ("Is it $ z $? Then $ w $", 'Is it <span class="nowrap">⟨ z ⟩?</span> Then ⟨ w ⟩'),
        (
            r"**$ q $** in case 2 $ \beta $ is $ b $ 3 times",
            r"<strong>⟨ q ⟩</strong> in case 2 ⟨ \beta ⟩ is ⟨ b ⟩ 3 times",
        ),
        ("costs 6 $ or 7 $ for $-x$", "costs 6 $ or 7 $ for ⟨-x⟩"),
        ("the $ sign and $|x|$ at $ 5 for $-ab$", "the $ sign and ⟨|x|⟩ at $ 5 for ⟨-ab⟩"),
        ("\\begin{align*}\na \\\\\n- \\|b\\|\n\\end{align*}", "⟪\\begin{align*}\na \\\\\n- \\|b\\|\n\\end{align*}⟫"),
        ("$2x$ is $5", "⟨2x⟩ is $5"),
        ("`$x$` is code", "<code>$x$</code> is code"),
        ("a <!-- $x$\n\nhidden --> b", "a  b"),
        ("> $$\n> a\n> $$", "<blockquote>\n<p>⟪\n a\n ⟫</p>\n</blockquote>"),
    ],
)
def test_maths_reaches_the_typesetter_as_it_was_written(text, html):
    assert shown(text) == html


def test_bars_in_a_formula_split_no_table_cell():
    html = shown("| a | b |\n|---|---|\n| $P(A|B)$ | $\\|x\\|$ |")
    assert re.findall("<td>(.*)</td>", html) == ["⟨P(A|B)⟩", r"⟨\|x\|⟩"]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        "[a](javascript:alert(1)) [b](JaVaScRiPt:alert(1)) <javascript:alert(1)>",
        "[a](data:text/html,x) [b](//example.com) [c](/settings) [d](../../../etc/passwd)",
        "![a](https://example.com/a.png) ![b](/etc/passwd) ![c](figure:nonesuch)",
        "```&#xe000;9&#xe001;\nx\n```\n\n\ue0009\ue001 ![&#57344;9&#xe001;](a.png)",
    ],
)
def test_html_scripts_and_outside_paths_stay_inert(text):
    assert set(re.findall(r"<(\w+)", shown(text))) <= {"p", "pre", "code"}


@pytest.mark.parametrize("tex", [r"\href{javascript:alert(1)}{x}", r"\includegraphics{a.png}", r"\text{<script>}"])
def test_tex_makes_no_link_image_or_script(tex):
    html = typeset(tex).html
    assert html and not re.search("<(a|img|script)[ >]", html)


def test_a_definition_does_not_outlive_its_formula():
    assert typeset(r"\gdef\leak{1}\leak").html
    assert typeset(r"\leak").error == r"Undefined control sequence: \leak."


def test_a_word_processors_dash_and_apostrophe_are_a_minus_and_a_prime():
    assert typeset(r"f’(n – 1)").html == typeset("f'(n - 1)").html
    assert "1–2" in typeset(r"\text{1–2}").html


@pytest.mark.parametrize(
    "tex", [r"95% \text{ or 5% } x", "100(1 - a)% + b\n", "5 % + b\n", "\na = 5%\n", "p% + q", r"95\,% + x"]
)
def test_a_percentage_starts_no_comment(tex):
    assert typeset(tex).html == typeset(tex.replace("%", r"\%")).html != ""


def test_a_comment_on_a_line_of_a_formula_is_hidden():
    assert "%" not in re.sub("(?s)<annotation.*</annotation>", "", typeset("% why\nx^2 % aside\n + {%\n1}").html)


PIECES = ["$", "$$", "\\", r"\(", r"\)", r"\[", r"\]", "`", "```", "\n", "\n\n", "### ", "1. ", "- ", "> ", "|", " "]
PIECES += ["<!--", "-->", "<b>", "[", "](", ")", "!", "x", "5", "## Symbols\n", "## Problems\n", "---", "\ue000"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_a_card_or_a_fault_on_one_of_its_lines(derivation):
    text = card_text(derivation)
    try:
        card = read(text)
    except FormatError as error:
        assert 1 <= error.line <= text.count("\n") + 1
    else:
        assert card.steps
        assert not any("\ue000" in shown(step.body) for step in card.steps)
