"""Ink, typed work and photos, as the server keeps them."""

from io import BytesIO
from itertools import count

import pytest
from PIL import Image

from app.practice.preview import preview


def start(client, card="bessel"):
    return client.post(f"/cards/{card}/start").url.path


def finish(client, url):
    """Taking a hint and giving up is the shortest way to a graded attempt."""
    client.post(f"{url}/hint", data={"index": 0})
    client.post(f"{url}/give-up")


def stroke(id, at=0, **changes):
    return {"id": id, "kind": "stroke", "layer": "work", "at": at, "size": 20, "points": [9, 9, 50, 0]} | changes


def type_in(client, url, id, at, text, **replaces):
    return client.post(f"{url}/typed", json={"id": id, "layer": "work", "at": at, "text": text, "replaces": replaces})


def kept(client, url):
    return client.get(f"{url}/work").json()


def texts(client, url):
    return [(draft["layer"], draft["text"]) for draft in kept(client, url)["drafts"] if draft["text"]]


def picture(size=(40, 20), format="JPEG", mode="RGB", colour=0, **options):
    file = BytesIO()
    Image.new(mode, size, colour).save(file, format, **options)
    return file.getvalue()


@pytest.fixture
def url(client):
    return start(client)


def test_ink_that_comes_twice_or_out_of_order_is_kept_once_in_order(client, url):
    for batch in ([stroke("b", 2)], [stroke("a", 1), stroke("b", 2)], [stroke("a", 1, size=99)]):
        assert client.post(f"{url}/ink", json=batch).json() == {"receipt": "kept"}
    assert [(each["id"], each["size"]) for each in kept(client, url)["ink"]] == [("a", 20), ("b", 20)]


def test_work_is_frozen_by_when_it_was_made_not_by_when_it_arrives(client, clock, url):
    clock.move(seconds=60)
    client.post(f"{url}/reveal")
    clock.move(days=2)
    assert client.post(f"{url}/ink", json=[stroke("before", 59_000)]).json() == {"receipt": "kept"}
    erasure = {"id": "erasure", "kind": "erase", "layer": "work", "at": 80_000, "strokes": ["before"]}
    assert client.post(f"{url}/ink", json=[stroke("after", 70_000), erasure]).json() == {"receipt": "late"}
    type_in(client, url, "a", 59_000, "mine")
    type_in(client, url, "b", 70_000, "copied", a=59_000)
    assert [each["layer"] for each in kept(client, url)["ink"]] == ["work", "red", "red"]
    assert texts(client, url) == [("work", "mine"), ("red", "copied")]


def test_a_draft_takes_over_only_what_it_has_seen(client, url):
    type_in(client, url, "a", 1, "one")
    type_in(client, url, "b", 2, "one two", a=1)
    type_in(client, url, "a", 1, "one")
    assert texts(client, url) == [("work", "one two")]
    type_in(client, url, "a", 3, "one three")
    type_in(client, url, "b", 4, "one two four", a=1)
    type_in(client, url, "b", 2, "one two", a=1)
    assert texts(client, url) == [("work", "one three"), ("work", "one two four")]


@pytest.mark.parametrize("ending", ["give-up", "delete"])
def test_work_goes_with_its_attempt(client, url, ending):
    client.post(f"{url}/ink", json=[stroke("a")])
    type_in(client, url, "a", 1, "x")
    assert client.post(f"{url}/photos", content=picture()).is_success
    client.post(f"{url}/{ending}")
    assert client.post(f"{url}/ink", json=[stroke("b")]).json() == {"receipt": "gone"}
    assert type_in(client, url, "a", 2, "y").json() == {"receipt": "gone"}
    assert client.post(f"{url}/photos", content=picture()).status_code == 404
    with client.app.state.site.db.read() as tx:
        for table in ("ink", "draft", "photo"):
            assert tx.connection().exec_driver_sql(f"SELECT count(*) FROM {table}").scalar() == 0


def test_work_held_for_another_learner_is_not_called_gone(client):
    assert client.post("/attempts/theirs/ink?learner=2", json=[stroke("a")]).status_code == 409


@pytest.mark.parametrize(
    "fault", [{"points": []}, {"points": [1, 2, 3]}, {"points": [8001, 0, 50, 0]}, {"colour": '"><b>'}, {"at": 2**70}]
)
def test_ink_that_cannot_be_drawn_is_refused(client, url, fault):
    assert client.post(f"{url}/ink", json=[stroke("a") | fault]).status_code == 422


def test_ink_stops_at_5_mb(client, url):
    points = [7000, 100_000, 50, 1000, -7000, -100_000, -50, 1000] * 1000
    for batch in range(9):
        reply = client.post(f"{url}/ink", json=[stroke(f"{batch}-{n}", points=points) for n in range(20)])
        if not reply.is_success:
            break
    assert (batch, reply.status_code) == (6, 413)
    assert "5 MB" in reply.text
    assert len(kept(client, url)["ink"]) == 120


def test_typed_work_stops_at_100_kb(client, url):
    full = "σ" * 51_200
    assert type_in(client, url, "a", 1, full).is_success
    assert client.post(f"{url}/preview", data={"text": full}).is_success
    too_long = client.post(f"{url}/preview", data={"text": full + "!"})
    for reply in (type_in(client, url, "b", 2, full + "!", a=1), type_in(client, url, "c", 3, "!"), too_long):
        assert reply.status_code == 413
        assert "100 KB" in reply.text
    assert texts(client, url) == [("work", full)]


def test_half_a_character_is_refused(client, url):
    body = r'{"id": "a", "layer": "work", "at": 1, "text": "\ud83d"}'
    assert client.post(f"{url}/typed", content=body, headers={"Content-Type": "application/json"}).status_code == 422


def test_the_preview_has_the_decks_macros_and_keeps_html_as_text(client, settings):
    deck = settings.own_cards / "stats"
    deck.mkdir()
    (deck / "deck.md").write_text("---\nmacros: {'\\tr': '\\operatorname{trace}'}\n---\n# Stats\n")
    (deck / "one.md").write_text("# One\n## Statement\nShow it.\n## Derivation\nSo.\n")
    text = r"<script>x</script> $\tr H$ and $\frac{1}{$"
    html = client.post(f"{start(client, 'one')}/preview", data={"text": text}).json()["html"]
    assert "trace" in html
    assert "&lt;script&gt;" in html
    assert r"$\frac{1}{$</code>" in html


def test_a_slow_preview_leaves_its_last_formulas_as_typed():
    html, ran_out_of_time = preview("$a$ $b$ $c<d$", (), count(step=0.2).__next__)
    assert ran_out_of_time
    assert html.count('class="katex"') == 2
    assert "<code>$c&lt;d$</code>" in html


def test_a_photo_is_turned_upright_scaled_and_stripped(client, url):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Secret camera"})
    file = picture((3000, 1500), exif=exif, comment="Secret place")
    client.post(f"{url}/photos", content=file)
    [photo] = client.post(f"{url}/photos", content=file).json()
    jpeg = client.get(f"{url}/photos/{photo['id']}").content
    assert Image.open(BytesIO(jpeg)).size == (photo["width"], photo["height"]) == (1000, 2000)
    assert b"Secret" not in jpeg
    assert client.post(f"{url}/photos/{photo['id']}/remove").json() == []


def test_a_transparent_picture_is_put_on_white(client, url):
    [photo] = client.post(f"{url}/photos", content=picture(format="PNG", mode="RGBA")).json()
    assert Image.open(BytesIO(client.get(f"{url}/photos/{photo['id']}").content)).getpixel((0, 0)) == (255, 255, 255)


def test_a_refused_photo_is_told_why_and_costs_no_other(client, url):
    for width in range(1, 7):
        client.post(f"{url}/photos", content=picture((width, 1)))
    causes = {
        "6 photos": picture(),
        "25 MB": bytes(25 * 1024 * 1024 + 1),
        "60 megapixels": picture((8000, 7501), "PNG", "1"),
        "not a JPEG": b"<svg/>",
        "damaged": picture((900, 900))[:2000],
    }
    for cause, file in causes.items():
        reply = client.post(f"{url}/photos", content=file)
        assert reply.is_client_error
        assert cause in reply.text
    assert len(kept(client, url)["photos"]) == 6


def test_earlier_work_is_behind_the_question_while_its_card_runs(client, url):
    [photo] = client.post(f"{url}/photos", content=picture()).json()
    finish(client, url)
    id = url.rpartition("/")[2]
    addresses = [f"{url}/work", f"{url}/photos/{photo['id']}", f"/cards/bessel/compare?left={id}&right={id}"]
    assert not any(b'action="/look"' in client.get(address).content for address in addresses)
    running = start(client)
    assert all(b'action="/look"' in client.get(address).content for address in addresses)
    assert kept(client, running) == {"ink": [], "drafts": [], "photos": []}


def test_only_a_cards_own_attempts_are_compared(client, url):
    finish(client, url)
    id = url.rpartition("/")[2]
    assert client.get(f"/cards/full/compare?left={id}&right={id}").status_code == 404
