import os
from pathlib import PurePosixPath

import pytest

from app.decks.library import Library
from tests.decks.files import card_text, write

ORIGINAL = card_text(front="stars: 1\nid: mine")


@pytest.fixture
def library(tmp_path):
    return Library([tmp_path])


def holder(library):
    card = library.catalog().cards.get("mine")
    return card and str(card.path)


def test_files_are_followed_without_a_restart_and_reread_only_when_changed(tmp_path, library):
    file = write(tmp_path, "stats/a.md", card_text())
    write(tmp_path, "stats/b.md", card_text())
    before = library.catalog()
    assert library.catalog() is before
    file.write_text(card_text(title="B card"))
    assert library.catalog().cards["a"].title == "B card"
    assert library.catalog().cards["b"] is before.cards["b"]
    file.unlink()
    assert list(library.catalog().cards) == ["b"]


def test_cards_go_by_number_and_then_by_name_as_people_count(tmp_path, library):
    for name, front in [("c10", ""), ("c9", ""), ("z", "number: 1")]:
        write(tmp_path, f"{name}.md", card_text(front=front))
    write(tmp_path, "pages/notes.md", "# Notes")
    assert list(library.catalog().cards) == ["z", "c9", "c10"]
    assert [page.name for page in library.catalog().pages_of("own")] == ["notes"]


def test_each_file_that_is_no_card_is_named_and_takes_no_other_down(tmp_path, library):
    for name, text in [
        ("good.md", card_text()),
        ("bad.md", card_text("$$")),
        ("deck.md", ""),
        ("a.txt", ""),
        (".x", ""),
    ]:
        write(tmp_path, f"stats/{name}", text)
    catalog = library.catalog()
    assert list(catalog.cards) == ["good"]
    faults = [(fault.file.name, fault.line, fault.is_error) for fault in catalog.faults]
    assert faults == [("a.txt", 1, False), ("bad.md", 5, True), ("deck.md", 1, True)]


def test_a_name_that_is_not_utf8_is_reported_in_text_that_can_be_shown(tmp_path, library):
    write(tmp_path, os.fsdecode(b"caf\xe9.md"), card_text())
    assert str(library.catalog().faults[0]).encode().endswith(b"caf?.md:1: This file's name is not UTF-8. Rename it.")


def test_nothing_outside_a_deck_is_read_through_it(tmp_path):
    secret = write(tmp_path, "outside/secret.md", card_text())
    write(tmp_path, "cards/other/b.png", "")
    write(tmp_path, "cards/stats/img/a.png", "")
    deck = write(tmp_path, "cards/stats/a.md", card_text()).parent
    (deck / "link.md").symlink_to(secret)
    (deck / "link.png").symlink_to(secret)
    (deck / "folder").symlink_to(secret.parent)
    (deck / "loop.md").symlink_to(deck / "loop.md")
    os.mkfifo(deck / "pipe.md")
    catalog = Library([tmp_path / "cards"]).catalog()
    assert list(catalog.cards) == ["a"]
    assert len(catalog.faults) == 5
    assert catalog.image(catalog.cards["a"], "./img/a.png") == PurePosixPath("stats/img/a.png")
    assert not any(catalog.image(catalog.cards["a"], target) for target in ("link.png", "../other/b.png", str(secret)))


def test_a_copy_is_an_error_that_names_both_files(tmp_path, library):
    original = write(tmp_path, "b.md", ORIGINAL)
    library.catalog()
    copy = write(tmp_path, "a.md", ORIGINAL)
    (fault,) = library.catalog().faults
    assert (fault.file, fault.line) == (copy, 3)
    assert str(original) in fault.message


def test_a_copy_never_takes_the_id_from_an_original_that_is_edited_broken_or_renamed(tmp_path, library):
    original = write(tmp_path, "b.md", ORIGINAL)
    assert holder(library) == "b.md"
    os.utime(write(tmp_path, "a.md", ORIGINAL), (0, 0))
    original.write_text(ORIGINAL + "Edited while the server was off.")
    restarted = Library([tmp_path])
    assert holder(restarted) == "b.md"
    original.write_text(ORIGINAL + "$$")
    assert holder(restarted) is None
    original.write_text(ORIGINAL)
    original = original.rename(tmp_path / "c.md")
    assert holder(restarted) == "c.md"
    original.unlink()
    assert holder(restarted) == "a.md"


def test_an_id_that_its_file_gave_up_is_free(tmp_path, library):
    file = write(tmp_path, "a.md", ORIGINAL)
    library.catalog()
    file.write_text(card_text(front="id: other"))
    library.catalog()
    file.write_text("broken")
    write(tmp_path, "b.md", ORIGINAL)
    assert holder(library) == "b.md"


def test_a_damaged_ledger_is_started_again(tmp_path, library):
    write(tmp_path, ".ids.json", "{")
    write(tmp_path, "a.md", ORIGINAL)
    assert holder(library) == "a.md"


def test_an_earlier_root_keeps_its_ids_and_its_file_names(tmp_path):
    write(tmp_path, "second/stats/a.md", card_text())
    write(tmp_path, "second/b.md", ORIGINAL)
    write(tmp_path, "first/stats/a.md", ORIGINAL)
    catalog = Library([tmp_path / "first", tmp_path / "second"]).catalog()
    assert list(catalog.files.values()) == [tmp_path / "first/stats/a.md"]
    assert len(catalog.faults) == 2
