"""Kills a server with SIGKILL while four learners write: `python -m benchmarks.faults.kill [KILLS]`.

An acknowledged write is never sent again, so losing it would show. An unacknowledged one is, so doubling it would.
"""

import json
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from random import Random
from threading import Event

from app.settings import Settings
from app.store.inspection import check_thoroughly
from benchmarks.harness import print_table
from benchmarks.server import Client, Server, enrol, logged, scratch, stroke

WRITERS = 4
MOST_WRITES_A_LIFE = 2000


class Writer:
    def __init__(self, keys, server):
        self.keys, self.pending, self.resent = keys, None, 0
        self.acknowledged = {"attempts": [], "strokes": []}
        client = Client(server, keys)
        cards = json.loads(client.get("/api/cards").body)
        self.boards = [client.form(f"/cards/{card['id']}/start").goes_to for card in cards[:10]]

    def write(self, server, under_way, most=MOST_WRITES_A_LIFE):
        client = Client(server, self.keys)
        self.resent += self.pending is not None
        for _ in range(most):
            kind, path, id, body = self.pending = self.pending or self.next_write()
            try:
                reply = client.json(path, body)
            except (OSError, HTTPException):
                return
            assert reply.status in (200, 201), reply
            self.acknowledged[kind].append(id)
            self.pending = None
            under_way.set()

    def next_write(self):
        count = sum(map(len, self.acknowledged.values()))
        id = f"w{count}"
        if count % 2:
            return "strokes", f"{self.boards[count // 2 % len(self.boards)]}/ink", id, [stroke(id)]
        return "attempts", "/api/attempts", id, logged(id)

    def stored(self, server):
        client = Client(server, self.keys)
        strokes = [entry for board in self.boards for entry in json.loads(client.get(f"{board}/work").body)["ink"]]
        assert all(entry["points"] == stroke(entry["id"])["points"] for entry in strokes)
        found = {"attempts": json.loads(client.get("/api/attempts").body), "strokes": strokes}
        return {kind: Counter(each["id"] for each in records) for kind, records in found.items()}


def main(kills):
    chance, totals = Random(0), {"attempts": Counter(), "strokes": Counter()}
    with scratch() as folder, ThreadPoolExecutor(WRITERS) as pool:
        everyone = enrol(folder, WRITERS)
        with Server(folder) as server:
            writers = [Writer(keys, server) for keys in everyone]
        for _ in range(kills):
            with Server(folder) as server:
                under_way = {writer: Event() for writer in writers}
                writing = [pool.submit(writer.write, server, under_way[writer]) for writer in writers]
                assert all(each.wait(60) for each in under_way.values())
                time.sleep(chance.uniform(0.05, 0.6))
                server.process.kill()
                for each in writing:
                    each.result()
        with Server(folder) as server:
            for writer in writers:
                writer.write(server, Event(), most=1)
                for kind, stored in writer.stored(server).items():
                    sent = Counter(writer.acknowledged[kind])
                    totals[kind].update(sent=sent.total(), lost=(sent - stored).total(), extra=(stored - sent).total())
        check_thoroughly(Settings(folder).database)
    rows = [[kind.capitalize(), kills, total["sent"], total["lost"], total["extra"]] for kind, total in totals.items()]
    print_table(["Writes", "Kills", "Acknowledged", "Lost", "Doubled"], rows)
    print(f"{sum(each.resent for each in writers)} writes were cut off and sent again. The database is sound.")
    sys.exit(any(total["lost"] or total["extra"] for total in totals.values()))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
