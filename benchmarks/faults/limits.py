"""Sends input past each stated limit to a server whose memory is capped: `python -m benchmarks.faults.limits`."""

import html
import io
import json
import re
import struct
import subprocess
import sys
import time
from itertools import count
from urllib.parse import urlencode
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image

from benchmarks.harness import print_table
from benchmarks.server import COMMAND, Client, Server, capped, enrol, scratch, stroke

CAP_MB = 1024  # on what is reserved, threads' stacks included; the peak in use is printed
QUICK_SECONDS = 3
CARD = "---\nid: limit\nstars: 1\n---\n# A card\n\n## Statement\n{}\n\n## Derivation\n{}"
STEP = "### Step {}\nText.\n\n"


def card_cases(folder, client):
    def check(statement, steps=1):
        file = folder / "limit.md"
        file.write_text(CARD.format(statement, "".join(map(STEP.format, range(steps)))))
        return lambda: command("check", file)

    yield "Card file of 50 MB", "256 KB", check("a " * 25_000_000)
    yield "Card of 101 steps", "limit of 100", check("Text.", 101)
    yield "Formula of 9 KB", "8 KB", check(f"${'x+' * 4600}x$")
    yield "Formula that expands hugely", "1 MB|1 s", check(r"$\def\a{" + "x_1^2" * 150 + "}" + r"\a" * 400 + "$")


def work_cases(folder, client):
    url = client.form("/cards/ridge-svd/start").goes_to
    for batch in count():  # up to the limit
        strokes = [stroke(f"s{batch}-{n}", points=60) for n in range(600)]
        if client.json(f"{url}/ink", strokes).status != 200:
            break
    yield "Ink past 5 MB", "5 MB", lambda: client.json(f"{url}/ink", strokes).text
    typed = {"id": "a", "layer": "work", "at": 1, "text": "a" * 110_000}
    yield "Typed work of 110 KB", "100 KB", lambda: client.json(f"{url}/typed", typed).text

    def photo(data):
        return lambda: client.send("POST", f"{url}/photos", data).text

    def png(width, height):
        Image.new("1", (width, height)).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    yield "Photo of 26 MB", "25 MB", photo(bytes(26 * 2**20))
    yield "Photo of 400 megapixels", "60 megapixels", photo(png(20_000, 20_000))
    for n in range(6):
        photo(png(10 + n, 10))()
    yield "A seventh photo", "6 photos", photo(png(9, 9))


def answer_cases(folder, client):
    page = client.get("/cards/bias-variance/problems").text
    reading = html.unescape(re.search(r"/cards/[^\"]+/reading", page)[0])
    for name, limit, typed in [("of 501 characters", "500", "1+" * 250 + "1"), ("nested 31 deep", "30", nested(31))]:
        yield f"Answer {name}", limit, lambda typed=typed: client.get(f"{reading}?{urlencode({'typed': typed})}").text


def nested(depth):
    return "(" * depth + "1" + ")" * depth


def archive_cases(folder, client):
    command("backup", folder / "backup.zip", "--data-dir", folder / "data")
    (folder / "export.zip").write_bytes(client.get("/settings/export").body)

    def spoilt(kind, name, megabytes=0, declared=None):
        file = folder / "spoilt.zip"
        with ZipFile(folder / f"{kind}.zip") as good, ZipFile(file, "w", ZIP_DEFLATED) as bad:
            for other in set(good.namelist()) - {name}:
                bad.writestr(other, good.read(other))
            with bad.open(name, "w") as entry:
                for _ in range(megabytes):
                    entry.write(bytes(2**20))
        if declared:  # in the index's last line
            data = bytearray(file.read_bytes())
            struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, declared)
            file.write_bytes(data)
        if kind == "backup":
            return lambda: command("restore", file, "--data-dir", folder / "restored")
        return lambda: client.upload("/settings/import?cards=true", file).text

    for kind, name in [("backup", "blankboard.db"), ("export", "preferences.json")]:
        yield f"{kind.capitalize()} that inflates to 1.5 GB", "100 times", spoilt(kind, name, 1536)
        yield "The same, declaring 1 KB", "damaged", spoilt(kind, name, 1536, declared=1024)
        yield f"{kind.capitalize()} with a `../` path", "leads out", spoilt(kind, "cards/../../escaped.md")


def command(*arguments):
    options = {"capture_output": True, "text": True, "timeout": 120, "preexec_fn": capped(CAP_MB)}
    finished = subprocess.run([*COMMAND, *arguments], **options)
    return finished.stdout + finished.stderr


def main():
    rows, is_sound = [], True
    with scratch() as folder:
        (keys,) = enrol(folder / "data", 1)
        with Server(folder / "data", preexec_fn=capped(CAP_MB)) as server:
            client = Client(server, keys)
            for cases in (card_cases, archive_cases, work_cases, answer_cases):
                for name, limit, act in cases(folder, client):
                    began = time.perf_counter()
                    message = act()
                    seconds, named = time.perf_counter() - began, re.search(limit, message)
                    rows.append([name, f"“{named[0]}”" if named else f"NO: {message[:200]!r}", f"{seconds:.2f}"])
                    is_sound &= bool(named) and seconds < QUICK_SECONDS
            is_sound &= bool(json.loads(client.get("/api/cards").body)) and not list(folder.rglob("escaped.md"))
            peak = server.peak_megabytes()
    print_table(["Input", "The refusal says", "Seconds"], rows)
    print(f"Under a cap of {CAP_MB:,} MB the server peaked at {peak} MB. A command's time includes its start.")
    sys.exit(not is_sound)


if __name__ == "__main__":
    main()
