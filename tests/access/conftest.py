from dataclasses import replace
from functools import partial

import argon2
import pytest

from app.web.application import create_app
from tests.access.support import claim_path, invitation, join, visitor


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    """Real Argon2 at its lowest cost. The browser tests and those of `serve` pay the full price."""
    monkeypatch.setattr(argon2, "PasswordHasher", partial(argon2.PasswordHasher, 1, 8, 1))


@pytest.fixture
def base_url():
    return ""


@pytest.fixture
def app(settings, clock, base_url):
    """Set up for a network, though it opens no socket."""
    app = create_app(replace(settings, host="0.0.0.0", base_url=base_url), clock)
    with visitor(app):
        yield app


@pytest.fixture
def stranger(app):
    return visitor(app)


@pytest.fixture
def owner(app):
    return join(visitor(app), claim_path(app), "Olive")


@pytest.fixture
def partner(app, owner):
    return join(visitor(app), invitation(owner, "Pat"), "Pat")
