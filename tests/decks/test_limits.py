"""Input that would take minutes if any part of reading it were not bounded. benchmarks/check.py has the times."""

import pytest

from app.decks import typeset as limits
from app.decks.check import check
from app.decks.library import MAX_FILE_BYTES, Library
from app.decks.outline import FormatError
from app.decks.render import Renderer
from app.decks.symbols import symbols_in
from app.decks.typeset import OVER_BUDGET, typeset
from tests.decks.files import card_text, read, write


def loaded(tmp_path, text):
    write(tmp_path, "card.md", text)
    catalog = Library([tmp_path]).catalog()
    return catalog, catalog.cards["card"]


def test_a_file_may_reach_each_limit():
    assert read(card_text().ljust(MAX_FILE_BYTES, "a")).steps
    assert len(read(card_text("### a\nb\n" * 100)).steps) == 100


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (card_text().ljust(MAX_FILE_BYTES + 1, "a"), "256 KB"),
        (card_text("### a\nb\n" * 101), "limit of 100"),
        (card_text("1. a\n" * 101), "limit of 100"),
        (card_text(more="## a\n" * 40_000), "1,000 headings"),
        (card_text(more="## Problems\n### P\n```problem\n" + "answer 1\n" * 3000 + "```"), "24,000 characters"),
        (card_text(more="## Problems\n" + "".join(f"### {n}\n" for n in range(51))), "50 problems"),
        (card_text(front="a: " + "[" * 20_000), "16 KB"),
        (card_text(front="a: " + "[" * 5000 + "]" * 5000), "not valid YAML"),
        (card_text("$" * 250_000), "no partner"),
        (card_text("`" * 250_000), "never closed"),
        (card_text(more="## Symbols\n- " + r"\(a\)" * 100), "Write each symbol"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_file_past_a_limit_is_refused_by_name(text, limit):
    with pytest.raises(FormatError, match=limit):
        read(text)


@pytest.mark.parametrize(
    "unit", ["[", r"\[", "- a\n", "|a" * 200 + "\n" + "|-" * 200 + "\n" + "a\n" * 300 + "\n"], ids=len
)
def test_endless_markup_is_reported_and_shown_as_it_was_written(tmp_path, unit):
    catalog, card = loaded(tmp_path, card_text("<b>\n\n" + unit * (250_000 // len(unit))))
    assert check(catalog, card) == [(1, "This file is over the limit of 30,000 pieces of Markdown. Split it.")]
    assert Renderer(catalog).html(card, card.steps[0].body).startswith('<span class="typed">&lt;b&gt;')


@pytest.mark.parametrize("unit", ["> ", "- "])
def test_endless_nesting_is_cut_short(tmp_path, unit):
    catalog, card = loaded(tmp_path, card_text(unit * 120_000 + "a"))
    assert len(Renderer(catalog).html(card, card.steps[0].body)) < 1000


@pytest.mark.parametrize(
    ("tex", "limit"),
    [
        ("a" * 8193, "8 KB"),
        (r"\def\a{\a}\a", "Too many expansions"),
        (r"\def\a{" + r"x^2 " * 200 + "}" + r"\a" * 900, "limit of 1 "),
        ("{" * 4000 + "}" * 4000, "too complex"),
    ],
    ids=lambda value: value[:12],
)
def test_a_formula_past_a_limit_is_refused_and_the_next_is_typeset(tex, limit):
    assert limit in typeset(tex).error
    assert typeset(f"{len(tex)}").html


def test_thousands_of_slow_formulas_share_one_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_SECONDS", 0.3)
    formulas = [rf"$\def\a{{xxxxxxxx}}\def\b{{\a\a\a\a\a\a\a\a}}\b\b\b\b\b\b\b\b {n}$" for n in range(3000)]
    catalog, card = loaded(tmp_path, card_text("".join(f"### a\n{' '.join(formulas[n::100])}\n" for n in range(100))))
    assert (1, OVER_BUDGET) in check(catalog, card)
    renderer = Renderer(catalog)
    *_, last = (renderer.html(card, step.body) for step in card.steps)
    assert formulas[-1] in last


def test_a_large_formula_repeated_cannot_fill_the_memory(tmp_path):
    write(tmp_path, "deck.md", "---\nmacros:\n  \\big: " + "x^2" * 100 + "\n---\n# Mine")
    catalog, card = loaded(tmp_path, card_text(("### a\n" + r"$\big$ " * 30 + "\n") * 100))
    renderer = Renderer(catalog)
    assert sum(len(renderer.html(card, step.body)) for step in card.steps) < 2 * limits.MAX_FILE_CHARS
    assert (1, OVER_BUDGET) in check(catalog, card)


def test_a_very_long_symbol_does_not_stall_the_search():
    card = read(card_text(f"${'a' * 20_000} c$", f"## Symbols\n- ${'a' * 7000}b$: long\n- $c$: short"))
    assert [symbol.meaning for symbol in symbols_in(card.steps[0].body, card.symbols)] == ["short"]
