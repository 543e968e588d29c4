"""Learners drilling at once, at a request a second each: `python -m benchmarks.faults.load [LEARNERS] [SECONDS]`.

A request is timed from when it was due, so one slow reply also counts against those that wait behind it.
"""

import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from http.client import HTTPException
from itertools import count
from random import Random
from statistics import quantiles

from app.practice import record
from benchmarks.harness import print_table
from benchmarks.server import Client, Server, enrol, opened, scratch, stroke

EARLIER_ATTEMPTS = 30
TARGET_MS = 100


def drilling(client, cards, chance):
    """Yields after each request, with its name. A real attempt has more strokes to each of the dearer pages."""
    for round in count():
        card = chance.choice(cards)
        yield "Today", client.get("/")
        started = client.form(f"/cards/{card.id}/start")
        yield "Start", started
        url = started.goes_to
        yield "Attempt page", client.get(url)
        yield "Clock", client.get(f"{url}/clock")
        for at in range(chance.randint(20, 60) if round else chance.randint(1, 60)):
            yield "Stroke", client.json(f"{url}/ink", [stroke(f"s{at}", at)])
        yield "Reveal", client.form(f"{url}/reveal")
        for index in range(len(card.steps)):
            yield "Grade", client.form(f"{url}/steps/{index}", grade=chance.choice(["right"] * 9 + ["slipped"]))
        yield "Number", client.form(f"{url}/number/skip")
        yield "Result", client.get(url)


def run(client, cards, chance, begin, seconds):
    requests, timed = drilling(client, cards, chance), []
    for due in (begin + second for second in range(seconds)):
        time.sleep(max(due - time.monotonic(), 0))
        try:
            name, reply = next(requests)
        except (OSError, HTTPException):
            return [*timed, ("Connection", 0, True)]
        timed.append((name, (time.monotonic() - due) * 1000, reply.status >= 400))
    return timed


def main(learners=100, seconds=90):
    with scratch() as folder:
        everyone, chance = enrol(folder, learners), Random(0)
        with opened(folder) as site:
            cards = list(site.library.catalog().cards.values())
            for keys in everyone:
                desk = site.desk(keys.learner)
                for n in range(EARLIER_ATTEMPTS):
                    at, marks = desk.now - timedelta(days=n // 3 + 1), chance.choice([[], ["slipped"]])
                    record.log(desk, f"earlier-{n}", chance.choice(cards).id, at, 100, marks)
        with Server(folder) as server, ThreadPoolExecutor(learners) as pool:
            # The server has been up for a while, so each card has been typeset once.
            for card in cards:
                Client(server, everyone[0]).get(f"/cards/{card.id}")
            cpu_before, begin = server.cpu_seconds(), time.monotonic() + 1
            # They arrive over the first ten seconds.
            arrivals = [(Client(server, keys), Random(keys.learner), chance.uniform(0, 10)) for keys in everyone]
            runs = [pool.submit(run, client, cards, own, begin + delay, seconds) for client, own, delay in arrivals]
            timed = [each for finished in runs for each in finished.result()]
            cpu, memory = server.cpu_seconds() - cpu_before, server.peak_megabytes()
    by_name = defaultdict(list, {"All": list(timed)})
    for each in timed:
        by_name[each[0]].append(each)
    rows = []
    for name, found in by_name.items():
        cuts = quantiles([ms for _, ms, _ in found] * 2, n=100, method="inclusive")
        rows.append([name, len(found), sum(failed for *_, failed in found), *(round(cuts[p]) for p in (49, 94, 98))])
    print_table(["Request", "Count", "Errors", "p50 ms", "p95 ms", "p99 ms"], rows)
    print(f"{learners} learners. The server took {1000 * cpu / len(timed):.1f} ms of CPU a request, and {memory} MB.")
    sys.exit(rows[0][2] > 0 or rows[0][4] >= TARGET_MS)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
