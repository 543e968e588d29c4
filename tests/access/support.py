"""A server on a home network, its owner, and the ways in to it."""

import html
import re

from fastapi.testclient import TestClient

from app.practice import access

LAN = "http://myserver.local:8000"
PASSWORD = "correct horse battery"
PAGE = {"Accept": "text/html"}


def visitor(app, address=LAN, **headers):
    """A browser that has never been here."""
    return TestClient(app, base_url=address, follow_redirects=False, headers=headers)


def claim_path(app):
    site = app.state.site
    return f"{site.settings.prefix}/welcome?key={access.claim_link(site.db, site.clock())}"


def join(client, link, name, password=PASSWORD):
    assert client.post(link, data={"name": name, "password": password}).status_code == 303
    return client


def sign_in(client, name="Olive", password=PASSWORD):
    return client.post("/sign-in", data={"name": name, "password": password})


def shown_once(reply):
    """The link or token that Settings has just made."""
    return html.unescape(re.search(r'value="([^"]+)" readonly', reply.text)[1])


def token(client, kind):
    return shown_once(client.post("/settings/access/tokens", data={"kind": kind}))


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def invitation(client, name):
    return shown_once(client.post("/settings/access/partners", data={"name": name}))


def is_in(client):
    return client.get("/api/settings").status_code == 200


def log_attempt(client):
    attempt = {"id": "logged", "card": "bessel", "finished_at": "2026-01-05T18:00Z", "seconds": 100, "marks": []}
    assert client.post("/api/attempts", json=attempt).status_code == 201
