import pytest

from app.settings import tidy_address
from app.web.assets import static_path
from tests.access.support import PAGE, claim_path, is_in, join, sign_in, visitor

PUBLIC = "https://example.test/drill"
behind_a_proxy = pytest.mark.parametrize("base_url", [PUBLIC])


def change_minutes(client, **headers):
    return client.patch("/api/settings", json={"daily_minutes": 45}, headers=headers)


def test_loopback_with_no_account_needs_no_sign_in(client):
    for host in ["127.0.0.1:8000", "localhost", "[::1]:8000"]:
        assert client.get("/", headers={"Host": host}).status_code == 200
    assert client.get("/sign-in").url.path == "/"
    assert "--host 0.0.0.0" in client.get("/settings/access").text


def test_a_foreign_host_is_refused_with_the_setting(client):
    for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test", "192.168.1.20:8000", "[", ""]:
        reply = client.get("/", headers={"Host": host})
        assert reply.status_code == 400
        assert "--base-url" in reply.text and "--host" in reply.text


def test_a_write_from_a_foreign_origin_is_refused_and_changes_nothing(client):
    for origin in ["http://other.test", "http://127.0.0.1:9999", "null", ""]:
        reply = change_minutes(client, Origin=origin)
        assert reply.status_code == 403
        assert "--base-url" in reply.text
    assert client.get("/api/settings").json()["daily_minutes"] == 30
    assert change_minutes(client, Origin="http://127.0.0.1").status_code == 200


def test_a_sign_in_does_not_excuse_a_foreign_origin(owner, stranger):
    assert change_minutes(owner, Origin="http://myserver.local:9999").status_code == 403
    assert change_minutes(owner, Origin="http://myserver.local:8000").status_code == 200
    stranger.headers["Origin"] = "http://other.test"
    assert sign_in(stranger).status_code == 403


def test_a_forwarded_request_is_never_served_without_sign_in(client):
    for name in ["Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via"]:
        reply = client.get("/api/attempts", headers={name: "127.0.0.1"})
        assert reply.status_code == 403
        assert "--base-url" in reply.json()["detail"]


def test_an_account_makes_loopback_ask_for_sign_in(client):
    owner = join(visitor(client.app, "http://127.0.0.1"), claim_path(client.app), "Olive")
    assert is_in(owner)
    assert not is_in(client)


def test_a_server_on_a_network_asks_even_a_visitor_on_loopback(app):
    assert not is_in(visitor(app, "http://127.0.0.1"))


def test_nothing_is_handed_out_before_there_is_a_password(client):
    for path in ["device", "tokens", "partners"]:
        reply = client.post(f"/settings/access/{path}", data={"kind": "api", "name": "Pat"})
        assert (reply.status_code, "Set a password first" in reply.text) == (422, True)


def test_every_kind_of_reply_carries_a_strict_policy(client):
    replies = [client.get(path) for path in ["/", "/nowhere", "/api/cards", f"{static_path()}/js/page.js"]]
    for reply in [*replies, client.get("/", headers={"Host": "other.test"})]:
        policy = dict(rule.split(" ", 1) for rule in reply.headers["Content-Security-Policy"].split("; "))
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert policy["script-src"] == policy["connect-src"] == "'self'"
        assert reply.headers["X-Content-Type-Options"] == "nosniff"


def test_each_kind_of_stranger_is_told_in_its_own_way(owner, stranger):
    api = stranger.get("/api/cards", headers=PAGE)
    assert (api.status_code, api.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert "token" in api.json()["detail"]
    for headers in [{}, PAGE | {"HX-Request": "true"}]:
        reply = stranger.post("/cards/bessel/start", headers=headers)
        assert (reply.status_code, reply.headers["Content-Type"]) == (401, "text/plain; charset=utf-8")

    door = stranger.get("/cards?q=a%26b", headers=PAGE).headers["Location"]
    back = stranger.post(door, data={"name": "Olive", "password": "correct horse battery"})
    assert back.headers["Location"] == "/cards?q=a%26b"


@pytest.mark.parametrize("base_url", ["", PUBLIC])
def test_health_is_open_for_any_host_inside_the_sub_path_and_out(app):
    for path in ["/healthz", f"{app.state.site.settings.prefix}/healthz"]:
        assert visitor(app, "http://other.test", Via="proxy").get(path).json() == {"status": "ok"}


def test_health_fails_when_the_database_does(client):
    with client.app.state.site.db.write() as tx:
        tx.connection().exec_driver_sql("ALTER TABLE learner RENAME TO lost")
    assert client.get("/healthz").status_code == 503


@behind_a_proxy
@pytest.mark.parametrize("kept", ["/drill", ""])
@pytest.mark.parametrize("host", ["example.test", "127.0.0.1:8000"])
def test_a_proxy_may_strip_the_sub_path_and_change_the_host(app, kept, host):
    proxy = visitor(app, f"http://{host}", Origin="https://example.test")
    assert proxy.get(f"{kept}/plan", headers=PAGE).headers["Location"] == "/drill/sign-in?next=%2Fplan"
    assert proxy.get(f"{kept}{static_path()}/js/page.js").status_code == 200

    link = kept + claim_path(app).removeprefix("/drill")
    joined = proxy.post(link, data={"name": "Olive", "password": "long enough"})
    cookie, *attributes = joined.headers["Set-Cookie"].split("; ")
    assert joined.headers["Location"] == "/drill/"
    assert {"Path=/drill", "Secure", "HttpOnly", "SameSite=lax"} <= set(attributes)

    proxy.headers["Cookie"] = cookie
    assert proxy.get(kept or "/").status_code == 200
    assert proxy.get(f"{kept}/plan/").headers["Location"] == f"{PUBLIC}/plan"
    assert proxy.get(f"{kept}/api/openapi.json").json()["servers"] == [{"url": "/drill"}]
    assert f"{PUBLIC}/pair?key=" in proxy.post(f"{kept}/settings/access/device").text


@behind_a_proxy
def test_a_wrong_base_url_is_named_in_the_refusal(app):
    wrong_host = visitor(app, "https://other.test").get("/drill/sign-in")
    wrong_scheme = visitor(app, "http://example.test", Origin="http://example.test").post("/drill/sign-in")
    for reply, status in [(wrong_host, 400), (wrong_scheme, 403)]:
        assert reply.status_code == status
        assert PUBLIC in reply.text and "--base-url" in reply.text


def test_an_address_is_written_as_a_browser_would():
    assert tidy_address("HTTPS://Example.Test:443/Drill/") == "https://example.test/Drill"
    assert tidy_address("http://[::1]:8000") == "http://[::1]:8000"


@pytest.mark.parametrize(
    "typed",
    [
        "example.test",
        "/drill",
        "ftp://a",
        "http://a:99999",
        "http://a/?b",
        "http://a/../b",
        "http://u:p@a",
        "http://a/b;c",
    ],
)
def test_anything_but_a_plain_address_is_refused(typed):
    with pytest.raises(ValueError, match="whole address"):
        tidy_address(typed)
