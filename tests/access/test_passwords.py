from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from app.cli import commands
from app.web.application import create_app
from tests.access.support import (
    PAGE,
    PASSWORD,
    bearer,
    claim_path,
    is_in,
    join,
    log_attempt,
    sign_in,
    token,
    visitor,
)

NEW = "another password"


def reset(settings, *name, password=NEW):
    arguments = ["reset-password", *name, "--data-dir", str(settings.data_dir)]
    return CliRunner().invoke(commands, arguments, input=f"{password}\n{password}\n")


def test_claiming_the_server_keeps_the_history(settings, clock):
    with visitor(create_app(settings, clock), "http://127.0.0.1") as client:
        log_attempt(client)
        join(client, claim_path(client.app), "Olive")
        assert [attempt["id"] for attempt in client.get("/api/attempts").json()] == ["logged"]


def test_only_the_latest_link_claims_the_server_and_only_once(app, stranger):
    earlier, link = claim_path(app), claim_path(app)
    form = {"name": "Sam", "password": PASSWORD}
    assert "printed a link" in stranger.get("/sign-in").text
    for wrong in ["/welcome", "/welcome?key=guess", earlier]:
        assert stranger.post(wrong, data=form).status_code == 404
    assert sign_in(stranger, "owner", "").status_code == 422

    assert stranger.get(link).status_code == stranger.head(link).status_code == 200
    assert is_in(join(visitor(app), link, "Olive"))
    assert stranger.post(link, data=form).status_code == 404
    assert not is_in(stranger)


def test_a_bad_name_or_password_does_not_spend_the_link(app, stranger):
    link = claim_path(app)
    for name, password in [("Olive", "short"), ("Olive", "x" * 257), (" ", NEW), ("x" * 41, NEW), ("a\0b", NEW)]:
        reply = stranger.post(link, data={"name": name, "password": password})
        assert (reply.status_code, "needs" in reply.text) == (422, True)
    assert is_in(join(stranger, link, "Olive"))


def test_names_and_passwords_match_as_people_type_them(app, stranger):
    join(visitor(app), claim_path(app), "Émile", "caf\u00e9 au lait")
    assert sign_in(stranger, " éMILE ", "cafe\u0301 au lait").status_code == 303


def test_no_secret_is_stored_as_it_is(app, owner, stranger):
    sign_in(stranger, "a password in the name box")
    secrets = [PASSWORD, owner.cookies["blankboard"], token(owner, "api"), "a password in the name box"]
    with app.state.site.db.read() as tx:
        stored = "\n".join(tx.connection().connection.iterdump())
    assert "$argon2id$" in stored
    assert not [secret for secret in secrets if secret in stored]


def test_sign_in_returns_only_to_a_page_of_this_app(owner):
    for page in ["//other.test", "https://other.test", "/\\other.test", "/../x", "/%2e%2E/x", "/\t/other.test", ""]:
        assert owner.get("/sign-in", params={"next": page}).headers["Location"] == "/"


@pytest.mark.parametrize("name", ["Olive", "nobody"])
def test_guesses_wait_longer_and_longer_whether_or_not_the_name_exists(owner, stranger, clock, name):
    assert [sign_in(stranger, name, "wrong").status_code for _ in range(5)] == [422] * 5
    for minutes in [1, 2, 4, 8, 15, 15]:
        reply = sign_in(stranger, name.upper())
        assert (reply.status_code, reply.headers["Retry-After"]) == (429, str(minutes * 60))
        clock.move(minutes=minutes)
        assert sign_in(stranger, name, "wrong").status_code == 422
    assert is_in(owner)


def test_guesses_sent_at_once_are_all_counted(app, owner):
    with ThreadPoolExecutor(8) as pool:
        statuses = pool.map(lambda _: sign_in(visitor(app), password="wrong").status_code, range(8))
    assert sorted(statuses) == [422] * 5 + [429] * 3


def test_the_right_password_clears_the_count(owner, stranger):
    for _ in range(2):
        assert [sign_in(stranger, password="wrong").status_code for _ in range(4)] == [422] * 4
        assert sign_in(stranger).status_code == 303


def test_changing_a_password_ends_all_other_access(owner, partner, stranger):
    sign_in(stranger)
    secret = token(owner, "api")
    assert owner.post("/settings/access/password", data={"present": "wrong", "password": NEW}).status_code == 422
    assert is_in(stranger)

    assert "is changed" in owner.post("/settings/access/password", data={"present": PASSWORD, "password": NEW}).text
    assert (is_in(owner), is_in(partner), is_in(stranger)) == (True, True, False)
    assert stranger.get("/api/cards", headers=bearer(secret)).status_code == 401
    assert (sign_in(stranger).status_code, sign_in(stranger, password=NEW).status_code) == (422, 303)


def test_resetting_the_owner_ends_everything_under_a_running_server(settings, owner, partner, stranger):
    log_attempt(owner)
    secret, feed = token(owner, "api"), token(owner, "feed")
    for _ in range(6):
        sign_in(stranger, password="forgotten")

    assert "password for Olive is set" in reset(settings).output
    assert not is_in(owner) and not is_in(partner)
    assert stranger.get("/api/cards", headers=bearer(secret)).status_code == stranger.get(feed).status_code == 401
    assert (sign_in(owner).status_code, sign_in(owner, password=NEW).status_code) == (422, 303)
    assert len(owner.get("/api/attempts").json()) == 1


def test_resetting_a_partner_leaves_the_others_signed_in(settings, owner, partner):
    assert reset(settings, "pat").exit_code == 0
    assert (is_in(owner), is_in(partner)) == (True, False)
    assert sign_in(partner, "Pat", NEW).status_code == 303


def test_a_reset_that_cannot_be_done_says_why_and_changes_nothing(settings, owner, tmp_path):
    failures = {
        "The names are: Olive": reset(settings, "Sam"),
        "8 to 256": reset(settings, password="short"),
        "no database": CliRunner().invoke(commands, ["reset-password", "--data-dir", str(tmp_path / "mistyped")]),
    }
    for reason, result in failures.items():
        assert (result.exit_code, reason in result.output) == (1, True)
    assert is_in(owner)


def test_the_command_can_set_the_first_password(settings, client):
    link = claim_path(client.app)
    assert reset(settings).exit_code == 0
    assert client.get("/", headers=PAGE).url.path == "/sign-in"
    assert client.get(link).status_code == 404
    sign_in(client, "owner", NEW)
    assert is_in(client)
