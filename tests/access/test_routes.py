"""Every route that the app has, tried by people who should get nothing from it."""

import re
from io import BytesIO

import pytest
from fastapi.routing import iter_route_contexts
from PIL import Image
from sqlmodel import SQLModel
from starlette.routing import Mount

from app.store.learners import OWNER
from app.web.assets import static_path
from tests.access.support import PAGE, bearer, token, visitor

# Written out again, so that opening a route takes a change in two places.
PUBLIC = {"/healthz", "/sign-in", "/welcome", "/pair"}
PRIVATE_WORDS = "for Olive alone"
TYPED = {"id": "draft", "layer": "work", "at": 0, "text": PRIVATE_WORDS}
# Enough for most forms, so that a request gets as far as looking for the record.
FORM = {"index": 0, "grade": "slipped", "note": "changed", "named": True, "minutes": 20, "loop": "research"}


def routes(app):
    found = [
        (method, route.path)
        for route in iter_route_contexts(app.routes)
        if route.path != static_path()
        for method in sorted(getattr(route, "methods", None) or ["GET"])
    ]
    assert {("POST", "/attempts/{id}/reveal"), ("GET", "/api/cards"), ("GET", "/api/openapi.json")} <= set(found)
    return [(method, path) for method, path in found if path not in PUBLIC]


def fill(path, id="x", photo="1"):
    values = {"id": id, "photo": photo, "card_id": "bessel", "deck_id": "generalization"}
    return re.sub(r"\{(\w+)[^}]*\}", lambda name: values.get(name[1], "1"), path)


def owners_rows(app):
    owned = [table for table in SQLModel.metadata.sorted_tables if "learner_id" in table.c]
    with app.state.site.db.read() as tx:
        return [tx.connection().execute(table.select().filter_by(learner_id=OWNER)).all() for table in owned]


@pytest.fixture
def records(owner):
    """The ids of the owner's graded, revealed and running attempts, and of a mock interview."""

    def start(path, **form):
        return owner.post(path, data=form).headers["Location"].rpartition("/")[2]

    graded, revealed, running = (start(f"/cards/{card}/start") for card in ["bessel", "full", "hat-matrix"])
    for id in [graded, revealed]:
        owner.post(f"/attempts/{id}/reveal")
    for index in range(2):
        owner.post(f"/attempts/{graded}/steps/{index}", data={"grade": "right"})
    owner.post(f"/attempts/{graded}/note", data={"note": PRIVATE_WORDS})
    assert PRIVATE_WORDS in owner.get(f"/attempts/{graded}").text
    return [graded, revealed, running, start("/mocks", **FORM)]


@pytest.fixture
def photo(owner, records):
    """The id of a photo on the running attempt, which has typed work too."""
    url, file = f"/attempts/{records[2]}", BytesIO()
    Image.new("RGB", (8, 8)).save(file, "PNG")
    owner.post(f"{url}/typed", json=TYPED)
    assert PRIVATE_WORDS in owner.get(f"{url}/work").text
    return owner.post(f"{url}/photos", content=file.getvalue()).json()[0]["id"]


def test_static_files_are_all_that_is_mounted(app):
    assert [route.path for route in app.routes if isinstance(route, Mount)] == [static_path()]


def test_a_stranger_gets_nothing_from_any_route(app, owner, stranger, records):
    before = owners_rows(app)
    for method, path in routes(app):
        url = fill(path, records[0])
        assert stranger.request(method, url, data=FORM).status_code == 401, (method, path)
        page = stranger.request(method, url, data=FORM, headers=PAGE)
        assert page.status_code == 401 or page.headers["Location"].startswith("/sign-in"), (method, path)
    assert owners_rows(app) == before


def test_a_token_opens_no_route_but_its_own(app, owner):
    feed, api = token(owner, "feed").partition("=")[2], token(owner, "api")

    def opened_by(secret):
        client = visitor(app, **bearer(secret))
        tried = {(method, path): client.request(method, f"{fill(path)}?token={secret}") for method, path in routes(app)}
        return {path for (_, path), reply in tried.items() if reply.status_code != 401}

    assert opened_by(feed) == {"/plan.ics"}
    assert opened_by(api) == {path for _, path in routes(app) if path.startswith("/api/")}


def test_another_learner_sees_and_changes_nothing_of_the_owners(app, partner, records, photo):
    before = owners_rows(app)
    for method, path in routes(app):
        if path == "/sign-out":
            continue
        unknown = partner.request(method, fill(path, "unknown", photo), data=FORM)
        assert unknown.status_code != 401
        for private in [PRIVATE_WORDS, *records]:
            assert private.encode() not in unknown.content, (method, path)
        for id in records if fill(path, "unknown") != fill(path) else []:
            theirs = partner.request(method, fill(path, id, photo), data=FORM)
            assert theirs.status_code == unknown.status_code, (method, path)
            assert theirs.text.replace(id, "unknown") == unknown.text, (method, path)
    own = partner.post("/cards/hat-matrix/start").headers["Location"]
    assert partner.get(f"{own}/photos/{photo}").status_code == 404
    assert owners_rows(app) == before
