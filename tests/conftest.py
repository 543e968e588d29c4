from functools import cache, partial

import jinja2
import pytest
from fastapi.testclient import TestClient

from app.decks import library
from app.settings import Settings
from app.web import templating
from app.web.application import create_app
from tests.support import FULL_CARD, SMALLEST_CARD, Clock


@pytest.fixture(scope="session", autouse=True)
def _share_what_every_app_would_redo(tmp_path_factory):
    """Each test has an app of its own, and compiling the templates and parsing the cards is half of its cost."""
    compiled = jinja2.FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(templating, "Environment", partial(jinja2.Environment, bytecode_cache=compiled))
        patch.setattr(library, "read_source", cache(library.read_source))
        yield


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def settings(tmp_path):
    """An empty data directory, but for two cards of the learner's own: `bessel` and `full`."""
    settings = Settings(tmp_path / "data")
    settings.own_cards.mkdir(parents=True)
    (settings.own_cards / "bessel.md").write_text(SMALLEST_CARD, "utf-8")
    (settings.own_cards / "full.md").write_text(FULL_CARD, "utf-8")
    return settings


@pytest.fixture
def client(settings, clock):
    with TestClient(create_app(settings, clock), base_url="http://127.0.0.1") as client:
        yield client
