import errno
import html
import os
import re
from dataclasses import replace

import pytest
from fastapi import Request

from app.decks.check import check
from app.paths import BUILT_IN_CARDS
from app.practice import record
from app.store.learners import OWNER
from app.web import visit
from tests.data.history import add_partner
from tests.decks.files import card_text, write
from tests.support import SMALLEST_CARD
from tests.web.learner import log, standing, start, text


def opened(client, url):
    """What the editor's script would send back."""
    found = re.search(r'data-path="(.*?)" data-version="(\w*)"[^>]*>\n(.*?)</textarea>', client.get(url).text, re.S)
    return {"path": html.unescape(found[1]), "version": found[2], "text": html.unescape(found[3])}


def save(client, draft, **changes):
    return client.post("/editor/save", json=draft | changes)


def upload(client, files, **form):
    return client.post("/editor/upload", files=[("file", each) for each in files.items()], data=form)


def on_disk(settings):
    files = settings.own_cards.rglob("*")
    return {str(file.relative_to(settings.own_cards)) for file in files if file.is_file()} - {".ids.json"}


def test_a_new_card_is_named_after_its_title_and_given_an_id_once(client, settings):
    draft = {"text": card_text(title="Jensen's inequality"), "deck": "Convex things"}
    assert save(client, draft).json() == save(client, draft).json()
    assert on_disk(settings) == {"bessel.md", "full.md", "convex-things/jensens-inequality.md"}
    second = save(client, draft, text=draft["text"] + "More.").json()
    assert second["text"].startswith("---\nid: jensens-inequality-2\n---\n")
    assert standing(client, "jensens-inequality-2")["deck"] == "convex-things"


@pytest.mark.parametrize(
    ("title", "path"), [("Bessel", "bessel-2.md"), ("Deck", "my-deck.md"), ("../$", "untitled.md")]
)
def test_a_new_card_takes_no_name_that_has_a_past_or_a_meaning(client, clock, title, path):
    log(client, clock, "bessel")
    client.post("/editor/remove", data={"path": "bessel.md"})
    assert save(client, {"text": card_text(title=title)}).json()["path"] == path


def test_a_text_with_faults_is_saved_listed_and_can_be_opened_again(client):
    broken = "\n" + card_text("</textarea>&amp; $$")
    saved = save(client, opened(client, "/editor/files/bessel.md"), text=broken).json()
    assert opened(client, saved["url"])["text"] == broken
    assert "bessel.md Line 6: This $$ has no partner" in text(client.get("/cards"))
    assert client.post("/editor/preview", json={"text": broken}).json()["faults"][0][0] == 6


def test_the_preview_shows_a_drawn_problem_and_a_taken_id_and_writes_nothing(client, settings):
    draft = opened(client, "/editor/files/full.md")
    preview = client.post("/editor/preview", json=draft).json()
    assert not preview["faults"] and re.search(r"from \d+ rows", preview["html"])
    (fault,) = client.post("/editor/preview", json={"text": draft["text"]}).json()["faults"]
    assert fault == [2, "The id “full” is already used by full.md. Give this card its own."]
    assert on_disk(settings) == {"bessel.md", "full.md"}


@pytest.mark.parametrize("path", ["generalization/deck.md", "generalization/pages/formula-sheet.md"])
def test_decks_and_pages_have_previews_too(client, path):
    preview = client.post("/editor/preview", json={"path": path, "text": (BUILT_IN_CARDS / path).read_text("utf-8")})
    assert 'class="katex"' in preview.json()["html"]


def test_a_save_never_overwrites_a_change_on_disk_unasked(client, settings):
    draft = opened(client, "/editor/files/bessel.md") | {"text": SMALLEST_CARD + "Mine."}
    file = write(settings.own_cards, "bessel.md", SMALLEST_CARD + "Theirs.")
    conflict = save(client, draft)
    assert (conflict.status_code, conflict.json()["text"]) == (409, file.read_text())
    assert file.read_text().endswith("Theirs.")
    assert save(client, draft, version=conflict.json()["version"]).is_success
    assert file.read_text().endswith("Mine.")
    file.unlink()
    assert save(client, draft).json()["question"] == "gone"


def test_a_change_made_during_the_write_is_kept_too(client, settings, monkeypatch):
    draft = opened(client, "/editor/files/bessel.md")
    monkeypatch.setattr(os, "fsync", lambda _: write(settings.own_cards, "bessel.md", "Theirs."))
    assert save(client, draft, text="Mine.").json()["text"] == "Theirs."


def test_a_full_disk_leaves_the_old_file_whole(client, settings, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    draft = opened(client, "/editor/files/bessel.md")
    monkeypatch.setattr(os, "fsync", full)
    reply = save(client, draft, text="New.")
    assert reply.status_code == 503 and "No space left" in reply.text
    assert (settings.own_cards / "bessel.md").read_text() == SMALLEST_CARD
    assert on_disk(settings) == {"bessel.md", "full.md"}


def test_changing_an_id_that_has_history_asks_first_even_by_way_of_a_broken_text(client, clock):
    log(client, clock, "bessel")
    save(client, opened(client, "/editor/files/bessel.md"), text="$$")
    draft = opened(client, "/editor/files/bessel.md") | {"text": SMALLEST_CARD.replace("id: bessel", "id: other")}
    assert save(client, draft).json() == {"question": "id", "old": "bessel", "new": "other"}
    saved = save(client, draft, may_change_id=True).json()
    assert standing(client, "other")["state"] == "new"
    save(client, saved, text=SMALLEST_CARD)
    assert standing(client, "bessel")["state"] == "passed"


def test_a_copy_of_a_built_in_card_keeps_its_symbols_and_links_and_has_its_own_id(client):
    draft = opened(client, "/editor/new?copy=ridge-closed-form")
    saved = client.post("/editor/save?copy=ridge-closed-form", json=draft).json()
    assert "Deck switched off" in saved["links"]
    catalog = client.app.state.site.library.catalog()
    copy = catalog.cards["ridge-closed-form-copy"]
    assert (copy.title, copy.number, check(catalog, copy), catalog.faults) == (
        "Ridge in closed form (copy)",
        None,
        [],
        (),
    )
    assert client.get(f"/cards/{copy.id}/symbols").text == client.get("/cards/ridge-closed-form/symbols").text
    assert 'href="/cards/ridge-svd"' in client.get(f"/cards/{copy.id}").text
    assert "id: ridge-closed-form-copy-2" in opened(client, "/editor/new?copy=ridge-closed-form")["text"]


def test_a_deck_can_be_given_macros_in_the_browser(client, settings):
    write(settings.own_cards, "a.md", card_text(r"$\tr A$"))
    assert "bad-tex" in client.get("/cards/a").text
    url = re.search(r'href="(/editor/files/[^"]+)"', client.get("/decks/own").text)[1]
    save(client, opened(client, url))
    assert "bad-tex" not in client.get("/cards/a").text


@pytest.mark.parametrize(
    "path",
    [
        "../x.md",
        "{data}/x.md",
        "a/../../x.md",
        "a\\..\\x.md",
        ".ids.json",
        "x.py",
        "x\0.md",
        "x" * 300 + ".md",
        "out.md",
    ],
    ids=lambda path: repr(path[:12]),
)
def test_nothing_is_written_outside_the_cards_folder_or_of_another_kind(client, settings, path):
    (settings.own_cards / "out.md").symlink_to(settings.data_dir / "x.md")
    assert save(client, {"path": path.format(data=settings.data_dir), "text": "x"}).status_code == 422
    assert not (settings.data_dir / "x.md").exists()
    assert on_disk(settings) == {"bessel.md", "full.md"}


def test_built_in_files_are_never_written(client, settings, tmp_path, monkeypatch):
    built_in = write(tmp_path, "built-in/stats/a.md", card_text())
    monkeypatch.setattr("app.decks.own_files.BUILT_IN_CARDS", tmp_path / "built-in")
    (settings.own_cards / "linked").symlink_to(built_in.parent)
    for path in ("stats/a.md", "linked/a.md", "linked/new.md"):
        assert save(client, {"path": path, "text": "x"}).status_code == 422
    assert client.post("/editor/remove", data={"path": "linked/a.md"}).status_code == 422
    assert [file.read_text() for file in built_in.parent.iterdir()] == [card_text()]


def test_a_text_over_the_limit_is_refused_and_the_file_kept(client, settings):
    reply = save(client, opened(client, "/editor/files/bessel.md"), text="é" * 131_073)
    assert (reply.status_code, reply.text) == (422, "This file is over the limit of 256 KB.")
    assert (settings.own_cards / "bessel.md").read_text() == SMALLEST_CARD


def test_an_upload_says_what_became_of_each_file_and_replaces_only_when_told(client, settings):
    files = {
        "../new.md": card_text("![a](a.png)").encode(),
        "a.png": b"x" * 2_000_000,
        "bessel.md": SMALLEST_CARD.encode(),
        "full.md": b"Other.",
        "a.exe": b"",
        "old.md": "é".encode("cp1252"),
        "huge.png": b"x" * (10 * 1024 * 1024 + 1),
    }
    said = text(upload(client, files))
    for words in ("new.md Added", "a.png Added", "bessel.md Already here", "full.md Not uploaded. A different file"):
        assert words in said
    assert all(words in said for words in ("Only .md files", "not UTF-8", "limit of 10 MB"))
    assert on_disk(settings) == {"bessel.md", "full.md", "new.md", "a.png"}
    assert 'src="/images/a.png"' in client.get("/cards/new").text
    assert standing(client, "full")
    assert "full.md Replaced" in text(upload(client, {"full.md": b"Other."}, replace="true"))
    assert "stats/pages/notes.md Added" in text(upload(client, {"notes.md": b"# Notes"}, deck="Stats/pages"))


def test_the_editor_asks_first_while_the_cards_attempt_runs(client, settings):
    url = start(client, "bessel")
    assert "An attempt is under way" in client.get("/editor/new?copy=bessel").text
    assert "An attempt is under way" not in client.get("/editor/files/full.md").text
    write(settings.own_cards, "bessel.md", SMALLEST_CARD + "$$")
    assert "Take expectations" not in client.get("/editor/files/bessel.md").text
    looked = client.post("/look", data={"attempt": url.rpartition("/")[2], "then": "/editor/files/bessel.md"})
    assert "Take expectations" in looked.text


def test_another_learner_can_neither_write_nor_see_a_path(client, settings):
    def as_partner(request: Request):
        site = visit.site_of(request)
        desk = site.desk(OWNER)
        partner = replace(desk, learner=OWNER + 1)
        vars(partner)["preferences"] = desk.preferences
        return visit.Visit(request, site, partner)

    write(settings.own_cards, "broken.md", "")
    client.app.dependency_overrides[visit._visit] = as_partner
    for path in ("/cards", "/cards/full", "/decks/own"):
        assert not re.search(r"\.md\b|/editor(?!/anki)", client.get(path).raise_for_status().text)
    replies = [client.get(f"/editor{path}") for path in ("", "/faults", "/new", "/files/full.md")]
    replies += [client.post(f"/editor/{path}", json={"text": card_text()}) for path in ("save", "preview")]
    replies += [
        client.post(f"/editor/{path}", data={"path": "full.md", "card": "full"}) for path in ("remove", "restore-id")
    ]
    replies.append(upload(client, {"a.md": b""}))
    assert {reply.status_code for reply in replies} == {403}
    assert on_disk(settings) == {"bessel.md", "full.md", "broken.md"}
    assert client.get("/editor/anki/own").is_success


def test_a_partners_history_guards_an_id_as_the_owners_does(client, clock):
    partner = add_partner(client)
    record.log(client.app.state.site.desk(partner), "theirs", "bessel", clock.now, 100, [])
    draft = opened(client, "/editor/files/bessel.md")
    assert save(client, draft, text=draft["text"].replace("id: bessel", "id: other")).json()["question"] == "id"
    client.post("/editor/remove", data={"path": "bessel.md"})
    assert save(client, {"text": card_text(title="Bessel")}).json()["path"] == "bessel-2.md"


def test_an_upload_neither_drops_a_history_nor_takes_another_cards(client, clock):
    first, other = card_text(title="The CLT"), "# Ito's lemma\n## Statement\nExpand it.\n## Derivation\nSo."
    upload(client, {"01.md": first}, deck="stats")
    log(client, clock, "01")
    renamed = {"01.md": f"---\nid: clt\n---\n{first}"}
    assert "leave behind the attempts at “01”" in text(upload(client, renamed, deck="stats", replace="true"))
    client.post("/editor/remove", data={"path": "stats/01.md"})
    assert "take the history of “The CLT”" in text(upload(client, {"01.md": other}, deck="calculus"))
    assert "01.md Added" in text(upload(client, {"01.md": first.replace("CLT", "limit")}, deck="moved"))
    assert standing(client, "01")["state"] == "passed"
