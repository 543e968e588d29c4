"""The export, imported by Anki's own library."""

import html
import re

import pytest
from anki.collection import Collection, ImportCsvRequest

from app.decks.spans import formulas
from tests.decks.files import card_text, write
from tests.web.learner import start


@pytest.fixture
def collection(tmp_path):
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()


@pytest.fixture
def take_to_anki(client, collection, tmp_path):
    def take(deck):
        reply = client.get(f"/editor/anki/{deck}")
        assert reply.headers["content-disposition"].startswith("attachment")
        path = str(write(tmp_path, "export.txt", reply.content))
        collection.import_csv(ImportCsvRequest(path=path, metadata=collection.get_csv_metadata(path, None)))
        return {id: collection.get_note(id) for id in collection.find_notes("")}

    return take


def maths(field):
    return [html.unescape(a or b) for a, b in re.findall(r"\\\((.*?)\\\)|(?<!\\)\\\[(.*?)\\\]", field, re.DOTALL)]


def test_importing_twice_gives_each_note_once_with_its_maths_intact(client, collection, take_to_anki):
    first, second = take_to_anki("generalization"), take_to_anki("generalization")
    assert first.keys() == second.keys() and len(second) == 24 + 19
    assert len(collection.find_notes("deck:Blankboard::Generalization tag:blankboard::key-move")) == 19
    catalog = client.app.state.site.library.catalog()
    texts = [block.body for page in catalog.pages for part in page.parts for block in part.blocks]
    texts += [card.key_move for card in catalog.cards_of("generalization")]
    for text, note in zip(texts, (second[id] for id in sorted(second)), strict=True):
        written = [formula.tex for formula in formulas(text)]
        assert maths(note["Back"])[: len(written)] == written


def test_an_edited_and_renamed_card_updates_its_note(settings, take_to_anki):
    (before,) = take_to_anki("own")
    file = (settings.own_cards / "full.md").rename(settings.own_cards / "moved.md")
    file.write_text(file.read_text().replace("# Why the", "# How the").replace("the true mean.", "the real mean."))
    after = take_to_anki("own")
    assert list(after) == [before]
    assert "How the" in after[before]["Front"] and "real mean" in after[before]["Back"]


def test_text_stays_text_and_macros_go_with_their_formulas(settings, take_to_anki):
    macros = "macros:\n  \\tr: \\operatorname{tr}\n  \\ip: '\\tr(#1^\\top #2)'\n  \\unused: u"
    write(settings.own_cards, "odd/deck.md", f'---\n{macros}\n---\n# =A1\t"Odd"')
    move = '<script>x</script>\t"a" [sound:a.mp3] [latex]b[/latex] `\\(c\\)` $\\ip{A}{B} <img>$'
    write(settings.own_cards, "odd/a.md", card_text(more=f"## Key move\n{move}"))
    (note,) = take_to_anki("odd").values()
    assert maths(note["Back"]) == [r"\def\myip#1#2{\mytr(#1^\top #2)}\def\mytr{\operatorname{tr}}\myip{A}{B} <img>"]
    (card,) = note.cards()
    assert not card.answer_av_tags()
    assert set(re.findall(r"<(\w+)", card.answer())) <= {"style", "div", "h3", "p", "strong", "hr", "code", "span"}
    assert "<script>x</script>\t“a” [sound:a.mp3] [latex]b[/latex]" in html.unescape(card.answer())


def test_the_export_asks_first_while_an_attempt_runs(client):
    start(client, "full")
    assert "An attempt is under way" in client.get("/editor/anki/own").text


def test_a_percentage_has_a_backslash_only_outside_words(settings, take_to_anki):
    write(settings.own_cards, "odd/a.md", card_text(more="## Key move\n$5% \\text{ or 9\\% or 1%}$"))
    (note,) = take_to_anki("odd").values()
    assert maths(note["Back"]) == [r"5\% \text{ or 9% or 1%}"]
