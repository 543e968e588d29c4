from dataclasses import replace

import pytest

from app.decks.ids import with_id
from app.decks.outline import FormatError
from app.decks.symbols import symbols_in
from tests.decks.files import card_text, read
from tests.support import FULL_CARD


def names(derivation):
    return [step.name for step in read(card_text(derivation)).steps]


def test_the_smallest_card_takes_the_defaults():
    card = read(card_text(), "stats/bessel.md")
    assert (card.id, card.deck, card.stars, card.loop, card.moves) == ("bessel", "stats", 2, None, None)
    assert [step.body for step in card.steps] == ["It follows."]


def test_every_section_of_a_full_card_is_read():
    card = read(FULL_CARD)
    assert (card.moves, card.background, card.asked.steps) == (("A", "E"), ("hat-matrix",), (1,))
    assert (card.key_move, card.mastery) == ("Add and subtract the true mean.", "Derive the correction.")
    assert [problem.recipe.kind for problem in card.problems.values()] == ["fixed", "fresh", "formula"]
    assert [(question.level, len(question.points)) for question in card.questions] == [(3, 2)]
    assert not card.extras


@pytest.mark.parametrize("layout", ["{fields}\n\n{text}", "{text}\n\n{fields}", "{text}\n{fields}"])
def test_fields_may_stand_above_or_below_their_text(layout):
    text = "Why?\n```\n- level: 1\n```"
    asked = layout.format(fields="- steps: 2", text=text)
    question = layout.format(fields="- Level: 4\n\n* tag: Q1", text=text)
    more = f"## How it's asked\n{asked}\n## Questions\n### Q\n{question}\n#### Strong answer\nSo."
    card = read(card_text("1. One\n2. Two", more))

    assert (card.asked.question, card.asked.steps) == (text, (1,))
    assert [(each.text, each.level, each.tag) for each in card.questions] == [(text, 4, "Q1")]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: "\n\n" + text.rstrip(),
        lambda text: text.replace("---\n#", "---\n\n#"),
        lambda text: text.replace("## Statement", "## STATEMENT:").replace("How it's", "How it’s"),
        lambda text: text.replace("## Derivation", "##\u00a0Derivation ##"),
        lambda text: text.replace("stars: 1", "Stars: ★\ntags: [obsidian]"),
        lambda text: text.replace("### Take", "---\n\n### Take"),
        lambda text: text.replace("### Take", "<!-- later\n### Not a step\n\n-->\n### Take"),
    ],
)
def test_the_ways_that_people_save_and_type_give_the_same_card(change):
    def content(card):
        problems = tuple(replace(problem, line=0) for problem in card.written_problems)
        return vars(card) | {"text": "", "written_problems": problems}

    assert content(read(change(FULL_CARD))) == content(read(FULL_CARD))


def test_steps_are_headings_or_else_numbered_items():
    assert names("### One (E)\n1. a\n2. b\n### Two\nc") == ["One", "Two"]
    assert names("1. **Expand.** a\n   1. inner\n2. Cancel the $x$ term. Then b\n3. $$c$$") == [
        "Expand",
        "Cancel the $x$ term",
        "Step 3",
    ]


@pytest.mark.parametrize(
    "derivation",
    [
        "  1. One\n     1. inner\n  2. Two",
        "1.\u00a0One\n2.\u00a0Two",
        "1. One\n2. Two\n#### Remark\nSo.",
        "#### One\n1. p\n2. q\n#### Two\nSo.",
        "#### Idea\nSo.\n1. One\n2. Two",
        "#### Idea\nSo.\n### One\na\n### Two\nb",
    ],
)
def test_indents_and_deeper_headings_change_no_steps(derivation):
    steps = read(card_text(derivation)).steps
    assert [step.name for step in steps] == ["One", "Two"]
    assert ("So." in "".join(step.body for step in steps)) == ("So." in derivation)


def test_no_two_steps_share_a_name():
    assert names("### A\n### A\n### A (2)\n### A") == ["A", "A (2)", "A (2) (2)", "A (3)"]


@pytest.mark.parametrize("tex", [r"\lVert #1 \rVert", "|#1|", r"{\bf #1}: f'", r"\text{\"σ\"}"])
def test_a_macro_needs_no_quotes(tex):
    deck = read(f"---\nmacros:\n  \\a: {tex} # a note\n  \\b: 'x #1'\n---\n# Deck", "stats/deck.md")
    assert deck.macros == ((r"\a", tex), (r"\b", "x #1"))


@pytest.mark.parametrize(
    "macro", ["\\a:\n    5% + #1", "\\a: 5%\n    + #1", '"\\\\a": 5% + #1', "\\a: >-\n    5% + #1"]
)
def test_a_macro_may_be_laid_out_in_any_of_yamls_ways(macro):
    assert read(f"---\nmacros:\n  {macro}\n---\n# Deck", "stats/deck.md").macros == ((r"\a", r"5\% + #1"),)


@pytest.mark.parametrize("line", ["2. x", "### x"])
@pytest.mark.parametrize(("opening", "closing"), [("$$", "$$"), (r"\[", r"\]"), ("```", "```"), ("~~~py", "~~~")])
def test_a_line_inside_a_formula_or_code_starts_no_step(line, opening, closing):
    inside = f"{opening}\na\n{line}\n{closing}"
    assert names(f"1. One\n{inside}\n2. Two") == names(f"### One\n{inside}\n### Two\nb") == ["One", "Two"]


def test_text_in_no_known_section_is_kept():
    card = read(card_text("First.\n### One\na", "## History\nGauss.").replace("## Statement", "Hello.\n## Statement"))
    assert card.extras == (("About this card", "Hello."), ("History", "Gauss."))
    assert card.steps[0].body == "First.\n\na"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "no title"),
        ("# Notes\n\nShopping.", 1, "no “## Statement”"),
        (card_text(""), 4, "Derivation is empty"),
        (card_text("a\n$$b\n\n### Next\nc"), 6, "no partner"),
        (card_text("a\n```\nb"), 6, "never closed"),
        (card_text("a <!-- b"), 5, "never closed"),
        (card_text(more="## statement\nAgain."), 6, "here twice"),
        ("---\nid: a\n" + card_text(), 1, "never closed"),
        (card_text(front="id: a\nstars: 4"), 3, "1, 2 or 3"),
        (card_text(front="id: a\nstar: 1"), 3, "Did you mean “stars”"),
        (card_text(front="id: ../a"), 2, "no slash"),
        (card_text(front="id: a\nmoves: a: b"), 3, "not valid YAML"),
        (card_text(more="## Symbols\n- x is a thing"), 6, "Write each symbol"),
        (card_text("### One\na\n#### Symbols\n- $x$: it\n\n> $$x = 1$$"), 7, "Move “> "),
        (card_text(more="## Problems\n### P\n" + "```problem\nanswer 1\n```\n" * 2), 7, "two ```problem blocks"),
        (card_text(more="## Problems\n### P\nWhat?"), 7, "no ```problem block"),
        (card_text(more="## Questions\n### Q\nWhy?"), 7, "Strong answer"),
        (card_text(more="## How it's asked\n- steps: 2\nWhy?"), 7, "between 1 and 1"),
        (card_text().replace("Show it.", "![a][f]\n\n[f]: figure:filters"), 5, "gives the answer away"),
        (card_text("café").encode("cp1252"), 5, "not UTF-8"),
        (card_text().encode("utf-16"), 1, "not UTF-8"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_has_its_line_and_cause(text, line, cause):
    with pytest.raises(FormatError, match=cause) as raised:
        read(text)
    assert raised.value.line == line


def test_the_longest_symbol_wins_and_a_later_meaning_overrides():
    glossary = read(
        card_text(more="## Symbols\n- $f$: truth\n- $\\hat f$: old\n- $i$, $j$: rows\n- $\\hat{f}$: fit")
    ).symbols
    assert [symbol.meaning for symbol in symbols_in(r"f and $\hat{f}_j + \text{if}$", glossary)] == ["fit", "rows"]


@pytest.mark.parametrize("front", ["", "stars: 1", "ID: old  # a note\nstars: 1"])
@pytest.mark.parametrize("id", ["new", "007", "Card: #1 é"])
def test_an_id_can_be_written_into_any_card(front, id):
    card = read(with_id(card_text(front=front), id))
    assert (card.id, card.stars) == (id, 1 if front else 2)
