import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from app.cli import commands
from app.decks.library import Library
from app.decks.starters import NEW_CARD
from app.paths import ROOT
from tests.decks.files import card_text, write
from tests.support import FULL_CARD


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *path: CliRunner().invoke(commands, ["check", *path, "--data-dir", "data"])


def problem(block, text="What?"):
    return card_text(more=f"## Problems\n### P\n{text}\n```problem\n{block}\n```\n")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (card_text("### 1\n$a$\n### 2\n$b$\n### 3\n$c$\n### 4\n$\\tr A$"), r"12: Undefined control sequence: \tr."),
        (card_text(r"$a << \nope$"), "5: Undefined"),
        (card_text("a\n[b](nope.md)"), "6: The link “nope.md”"),
        (card_text("![b](nope.png)"), "5: There is no image"),
        (card_text("| a | b |\n|---|---|\n| $a|b$ | c \\| d |\n| P(A|B) | $x < y$ |"), "8: This row has more cells"),
        (card_text("`%%`\n%%later\n\n%%"), "6: Text between %%"),
        (card_text("$$x^2% square it\n+ y$$"), "5: This % could be"),
        (card_text("Quoted in $ per share, you pay $ 5."), "5: “per share, you pay” is read as maths"),
        (card_text("rank 2 $ X $ and $ Y $ are"), "5: “and” is read as maths"),
        (card_text("\\begin{align}\na\n\nb\n\\end{align}"), "5: This environment is shown as text"),
        (problem("draw n from 1,500\nanswer n"), "10: “1,500” could be one number or two"),
        (card_text("![[Pasted image 1.png]]"), "5: Write an image as"),
        (card_text("![b](Pasted image 1.png)"), "5: Put a file name"),
        (problem("draw n from 1,500, 2,500\nanswer n"), "10: “1,500” could be one number or two"),
        (problem("draw n from 1,000\nanswer n"), "10: “1,000” could be one number or two"),
        (card_text("See ![b](figure:filters)"), "5: A figure stands alone"),
        (card_text(front="stars: 1\nbackground: [nope]"), "3: No card has the id “nope”"),
        (problem("draw n from 1 to 3\nanswer m"), "11: "),
        (problem("draw n from 1 to 3\nrequire n > 5\nanswer n"), "11: This requirement does not hold"),
        (problem("answer 1", "<<m>>"), "10: “P”: In <<m>>"),
        (problem("answer 1", r"$\nope <<2>>$"), "10: “P”: Undefined"),
        (problem("answer 1", r"$\nope$"), "8: Undefined"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_fault_is_printed_once_with_its_file_and_line(run, text, fault):
    write(Path(), "card.md", text)
    result = run("card.md")
    assert result.exit_code == 1
    assert result.output.startswith(f"card.md:{fault}")
    assert result.output.endswith("Cards read: 1. Errors: 1.\n")


@pytest.mark.parametrize("root", ["data/cards", "elsewhere"])
@pytest.mark.parametrize("path", ["", "/stats", "/stats/a.md"])
def test_a_sound_deck_passes_wherever_it_lies_and_is_not_written_to(run, root, path):
    write(Path(root), "stats/deck.md", "---\nmacros:\n  \\tr: \\operatorname{tr}\n---\n# Stats")
    write(Path(root), "stats/a.md", FULL_CARD + "\n## More\n$\\tr A$ [H](../regression/02-hat-matrix.md) ![a](a.png)")
    write(Path(root), "stats/a.png", "")
    before = set(Path().rglob("*"))
    result = run(root + path)
    assert (result.exit_code, result.output) == (0, "Cards read: 1. Errors: 0.\n")
    assert set(Path().rglob("*")) == before


@pytest.mark.parametrize("name", ["card.txt", ".card.md"])
def test_asking_about_a_file_that_is_never_read_is_an_error(run, name):
    write(Path(), name, card_text())
    assert run(name).exit_code == 1


def test_the_examples_that_authors_start_from_have_no_faults(run):
    examples = re.findall(r"^(`{3,})markdown\n(.*?)^\1$", (ROOT / "docs/cards.md").read_text("utf-8"), re.M | re.S)
    smallest, step, questions, problems, deck = (text for _, text in examples)
    help_text = re.search("<pre>(.*)</pre>", (ROOT / "templates/editor/format.html").read_text("utf-8"), re.S)[1]
    write(Path(), "stats/deck.md", deck)
    write(Path(), "stats/docs.md", smallest + step + questions + problems)
    write(Path(), "stats/starter.md", NEW_CARD)
    write(Path(), "stats/help.md", card_text(more=help_text.replace("&lt;", "<").replace("&gt;", ">")))
    assert run("stats").output == "Cards read: 3. Errors: 0.\n"


def test_the_survey_goes_a_file_at_a_time_and_keeps_what_it_has_learnt(tmp_path):
    for name in "abc":
        write(tmp_path, f"{name}.md", card_text(r"$\tr$ [d](d.md)"))
    library = Library([tmp_path])
    survey = library.catalog().survey
    assert survey.so_far() == ({}, 3)
    assert [survey.advance(0).unchecked for _ in range(3)] == [2, 1, 0]
    assert [len(faults) for faults in survey.so_far().files.values()] == [2, 2, 2]
    write(tmp_path, "d.md", card_text())
    assert len(library.catalog().survey.so_far().files["c.md"]) == 1
    write(tmp_path, "deck.md", "---\nmacros:\n  \\tr: T\n---\n# Mine")
    assert library.catalog().survey.advance(60) == ({}, 0)
