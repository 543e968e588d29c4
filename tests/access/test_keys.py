import re

from sqlmodel import SQLModel

from app.practice.access import MAX_TOKENS, digest
from app.store import accounts
from tests.access.support import (
    LAN,
    PASSWORD,
    bearer,
    invitation,
    is_in,
    join,
    log_attempt,
    shown_once,
    sign_in,
    token,
    visitor,
)


def device_link(client, **form):
    return shown_once(client.post("/settings/access/device", data=form))


def test_a_sign_in_lasts_thirty_days_from_its_last_use(owner, clock):
    for _ in range(2):
        clock.move(days=29)
        assert is_in(owner)
    clock.move(days=30)
    assert not is_in(owner)


def test_the_cookie_suits_plain_http(owner, stranger):
    cookie = sign_in(stranger).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie


def test_signing_out_ends_the_sign_in_on_the_server(app, owner):
    copy = visitor(app, Cookie=f"blankboard={owner.cookies['blankboard']}")
    assert is_in(copy)
    owner.post("/sign-out")
    assert not is_in(copy)


def test_one_device_can_sign_another_out(app, owner):
    tablet = visitor(app, **{"User-Agent": "Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Safari/537.36"})
    sign_in(tablet)
    panel = owner.get("/settings/access").text
    assert "Chrome on Android" in panel
    owner.post(re.search(r'action="([^"]+/revoke)"', panel)[1])
    assert (is_in(owner), is_in(tablet)) == (True, False)


def test_a_code_signs_in_one_device_and_a_preview_does_not_spend_it(app, partner, stranger):
    link, tablet = device_link(partner), visitor(app)
    assert link.startswith(f"{LAN}/pair?")
    assert "Sign in as Pat" in stranger.get(link).text
    assert tablet.post(link).status_code == 303
    assert "<b>Pat</b>" in tablet.get("/settings/access").text
    assert stranger.post(link).status_code == 404
    assert not is_in(stranger)


def test_a_code_runs_out_in_five_minutes(owner, stranger, clock):
    link = device_link(owner)
    clock.move(minutes=5)
    assert stranger.get(link).status_code == stranger.post(link).status_code == 404


def test_a_browser_on_localhost_is_asked_where_the_tablet_finds_the_server(app, owner):
    laptop = visitor(app, "http://localhost:8000")
    sign_in(laptop)
    assert 'name="address"' in laptop.get("/settings/access").text
    assert 'name="address"' not in owner.get("/settings/access").text
    assert device_link(laptop, address="http://192.168.1.20:8000/").startswith("http://192.168.1.20:8000/pair?")
    assert laptop.post("/settings/access/device", data={"address": "nonsense"}).status_code == 422


def test_each_kind_of_secret_opens_only_its_own_door(app, owner):
    secrets = {
        "sign_in": owner.cookies["blankboard"],
        "api": token(owner, "api"),
        "feed": token(owner, "feed").partition("=")[2],
        "device_link": device_link(owner).partition("=")[2],
        "password_link": invitation(owner, "Pat").partition("=")[2],
    }
    for kind, secret in secrets.items():
        doors = {
            "sign_in": visitor(app, Cookie=f"blankboard={secret}").get("/settings/access"),
            "api": visitor(app).get("/api/attempts", headers=bearer(secret)),
            "feed": visitor(app).get(f"/plan.ics?token={secret}"),
            "device_link": visitor(app).get(f"/pair?key={secret}"),
            "password_link": visitor(app).get(f"/welcome?key={secret}"),
        }
        assert [door for door, reply in doors.items() if reply.status_code == 200] == [kind]


def test_a_token_acts_for_its_learner_until_it_is_revoked(app, owner, partner, clock):
    secret = token(partner, "api")
    script = visitor(app, **bearer(secret))
    log_attempt(script)
    assert (len(partner.get("/api/attempts").json()), len(owner.get("/api/attempts").json())) == (1, 0)
    assert secret not in partner.get("/settings/access").text

    owner.post(f"/settings/access/keys/{digest(secret)}/revoke")
    clock.move(days=400)
    assert is_in(script)
    sign_in(partner, "Pat")
    partner.post(f"/settings/access/keys/{digest(secret)}/revoke")
    assert not is_in(script)


def test_tokens_have_a_limit(owner):
    replies = [owner.post("/settings/access/tokens", data={"kind": "feed"}) for _ in range(MAX_TOKENS + 1)]
    assert [reply.status_code for reply in replies] == [200] * MAX_TOKENS + [422]


def test_ending_all_access_keeps_the_passwords(app, owner, partner):
    feed = token(owner, "feed")
    with app.state.site.db.write() as tx:
        accounts.end_all_access(tx)
    assert (is_in(owner), is_in(partner), owner.get(feed).status_code) == (False, False, 401)
    assert sign_in(owner).status_code == 303
    assert set(accounts.CREDENTIAL_TABLES) <= set(SQLModel.metadata.tables)


def test_only_the_owner_adds_and_removes_partners(owner, partner):
    assert "Study partners" not in partner.get("/settings/access").text
    assert partner.post("/settings/access/partners", data={"name": "Sam"}).status_code == 422
    assert partner.post("/settings/access/partners/2/remove").status_code == 422
    for learner in [1, 99]:
        assert owner.post(f"/settings/access/partners/{learner}/remove").status_code == 404
    assert is_in(owner) and is_in(partner)


def test_an_invitation_can_be_renewed_until_it_is_taken_up(app, owner, stranger):
    first, second = invitation(owner, "Pat"), invitation(owner, "pat")
    assert stranger.get(first).status_code == 404
    assert sign_in(stranger, "Pat", "").status_code == 422
    assert "already called Olive" in stranger.post(second, data={"name": "olive", "password": PASSWORD}).text
    join(stranger, second, "Pat")
    assert "already called Pat" in owner.post("/settings/access/partners", data={"name": "Pat"}).text


def test_removing_a_partner_removes_what_is_theirs(app, owner, partner):
    log_attempt(owner)
    log_attempt(partner)
    owner.post("/settings/access/partners/2/remove")
    assert not is_in(partner)
    with app.state.site.db.read() as tx:
        assert tx.connection().exec_driver_sql("SELECT learner_id FROM attempt").all() == [(1,)]


def test_names_and_labels_stay_text(owner):
    owner.post("/settings/access/tokens", data={"kind": "api", "label": '"><i>label'})
    panel = owner.post("/settings/access/partners", data={"name": '"><i>name'}).text
    assert "&lt;i&gt;label" in panel and "&lt;i&gt;name" in panel and "<i>" not in panel
