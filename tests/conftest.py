import pytest
from fastapi.testclient import TestClient

from app.settings import Settings
from app.web.application import create_app
from tests.support import FULL_CARD, SMALLEST_CARD, Clock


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
