"""The built-in decks as a whole. tests/cards checks their mathematics."""

import re

import pytest

from app.answers.names import GREEK
from app.decks.check import check
from app.decks.library import Library
from app.decks.model import LEVELS
from app.decks.symbols import read_formulas
from app.paths import BUILT_IN_CARDS

CATALOG = Library([BUILT_IN_CARDS]).catalog()
CHAPTER = CATALOG.cards_of("generalization")
each_card = pytest.mark.parametrize("card", CATALOG.cards.values(), ids=CATALOG.cards)
LETTER = re.compile(rf"[A-Za-z]|\\(?:var)?(?:{'|'.join(GREEK)}|ell)")


def unexplained(text, glossary):
    return {each for each in read_formulas(text, glossary) if isinstance(each, str) and LETTER.fullmatch(each)}


def test_check_finds_nothing():
    assert not CATALOG.faults
    assert not {str(path): found for path, source in CATALOG.sources.items() if (found := check(CATALOG, source))}


def test_the_numbers_stars_and_loops_are_the_chapters():
    assert [card.number for card in CHAPTER] == list(range(1, 20))
    assert [card.stars for card in CHAPTER] == [1, 1, 2, 2, 1, 2, 3, 2, 2, 3, 2, 2, 3, 2, 3, 3, 2, 1, 2]
    loops = {loop: [card.number for card in CHAPTER if card.loop == loop] for loop in ("screen", "senior", "research")}
    assert loops == {"screen": [1, 2, 3, 4, 5, 18], "senior": [6, *range(9, 16)], "research": [7, 8, 16, 17, 19]}


def test_the_regression_deck_starts_off_with_nine_cards_and_six_lessons():
    assert {deck.id: deck.enabled for deck in CATALOG.decks.values()} == {"generalization": True, "regression": False}
    assert [card.number for card in CATALOG.cards_of("regression")] == list(range(1, 10))
    assert [page.kind for page in CATALOG.pages_of("regression")] == ["lesson"] * 6


@each_card
def test_a_card_has_every_section_and_one_board_line_in_each_step(card):
    assert all([card.check, card.key_move, card.slip, card.asked.points, card.notes, card.mastery, card.symbols])
    assert card.moves is not None
    assert len({step.name for step in card.steps}) == len(card.steps) > 1
    assert {len(re.findall(r"(?:^>.*\n?)+", step.body, re.MULTILINE)) for step in card.steps} == {1}


@each_card
def test_every_letter_on_a_card_has_a_meaning(card):
    glossary = CATALOG.deck(card).symbols + card.symbols
    for text, local in [(card.statement, ()), *((step.body, step.symbols) for step in card.steps), (card.check, ())]:
        assert not unexplained(text, glossary + local), text


@each_card
def test_a_card_has_a_fixed_problem_two_fresh_ones_with_slips_and_three_questions(card):
    kinds = [problem.recipe.kind for problem in card.problems.values()]
    assert "fixed" in kinds and kinds.count("fresh") >= 2
    for problem in card.problems.values():
        assert problem.solution
        assert problem.recipe.kind != "fresh" or any(box.slips for box in problem.recipe.boxes)
    assert len(card.questions) >= 3


def test_the_chapter_has_twelve_formula_problems_and_sixty_questions_at_four_levels():
    assert sum(any(each.recipe.kind == "formula" for each in card.problems.values()) for card in CHAPTER) >= 12
    levels = [question.level for card in CHAPTER for question in card.questions]
    assert len(levels) >= 60 and set(levels) == set(LEVELS)


def test_the_sheet_has_24_blocks_whose_letters_all_have_meanings():
    (sheet,) = [page for page in CATALOG.pages if page.kind == "sheet"]
    blocks = [block for part in sheet.parts for block in part.blocks]
    assert len(blocks) == 24
    for block in blocks:
        assert not unexplained(block.body, CATALOG.deck(sheet).symbols + block.symbols), block.name
