"""Everything of one learner's as a zip file: a file of JSON lines for each table, with photos and cards beside."""

from io import BufferedWriter
from pathlib import Path
from typing import IO
from zipfile import ZIP_STORED

from pydantic_core import to_json

from app.practice.desk import Desk
from app.store import archive, learners, transfer

PREFERENCES = "preferences.json"


def photo_name(line: int) -> str:
    """By its line in photo.jsonl."""
    return f"photos/{line}.jpg"


def export(desk: Desk, own_cards: Path, file: IO[bytes]) -> None:
    """One transaction reads it all, so the parts agree even if the learner drills meanwhile."""
    with archive.writing(file, "export", desk.now) as written, desk.db.read() as tx:
        written.writestr(PREFERENCES, learners.preferences(tx, desk.learner).model_dump_json())
        for name in transfer.TABLES:
            entry = written.open(f"{name}.jsonl", "w", force_zip64=True)
            with BufferedWriter(entry, archive.MB) as lines:
                for record in transfer.records(tx, desk.learner, name):
                    record.pop("jpeg", None)
                    lines.write(to_json(record) + b"\n")
        for line, photo in enumerate(transfer.records(tx, desk.learner, "photo"), 1):
            written.writestr(photo_name(line), photo["jpeg"], ZIP_STORED)
        if desk.is_owner:
            # An import gives an id to the first file that claims it, so those in use come before their copies.
            in_use = set(desk.catalog.files.values())
            archive.add_cards(written, own_cards, sorted(archive.card_files(own_cards), key=lambda f: f not in in_use))
