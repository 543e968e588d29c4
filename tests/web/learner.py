"""What a learner does, as the requests that the pages send."""

import html
import re

from app.practice import attempts
from app.store.learners import OWNER


def text(reply):
    """A page's words, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", reply.text)).split())


def stage(reply):
    return re.search(r'data-stage="(\w+)"', reply.text)[1]


def standing(client, card):
    return next(each for each in client.get("/api/cards").json() if each["id"] == card)


def stored(client, url):
    return attempts.find(client.app.state.site.desk(OWNER), url.rpartition("/")[2])


def start(client, card, how="start", **form):
    """The new attempt's address."""
    return client.post(f"/cards/{card}/{how}", data=form).url.path


def grade(client, url, *grades, first=0):
    for index, each in enumerate(grades, first):
        reply = client.post(f"{url}/steps/{index}", data={"grade": each})
    return reply


def answer(client, url, *typed):
    return client.post(f"{url}/number", data={"typed": list(typed)})


def drill(client, clock, card, *grades, seconds=100):
    """Start, reveal and grade, leaving any number unanswered."""
    url = start(client, card)
    clock.move(seconds=seconds)
    client.post(f"{url}/reveal")
    grade(client, url, *grades)
    return url


def log(client, clock, card, *marks, seconds=100, **more):
    body = {"card": card, "finished_at": clock.now.isoformat(), "seconds": seconds, "marks": marks}
    return client.post("/api/attempts", json=body | more)


def only_own_cards(client):
    form = {"timezone": "UTC", "daily_minutes": 30, "loop": "research", "listed_deck": "generalization"}
    assert client.post("/settings", data=form | {"ask_recall": True, "ask_spoken": True}).is_success
