"""Reading an export into a scratch database, a batch at a time, so that a fault never reaches the real one."""

from collections.abc import Iterator
from functools import partial
from zipfile import ZipFile

from pydantic import ValidationError
from pydantic_core import from_json
from sqlalchemy.exc import IntegrityError, NoResultFound

from app.practice import photos, preferences
from app.practice.desk import Desk
from app.practice.errors import Refusal, TooLarge
from app.practice.transfer.exporting import PREFERENCES, photo_name
from app.practice.transfer.vetting import vet, vet_added
from app.store import transfer
from app.store.archive import MB
from app.store.learners import Owned, Preferences

_MAX_RECORDS = 200_000  # of each kind but work, which is limited by attempt


def stage(scratch: Desk, export: ZipFile) -> None:
    try:
        chosen = Preferences.model_validate_json(read_entry(export, PREFERENCES, MB))
        preferences.change(scratch, **dict(chosen))
    except ValueError as error:
        raise _unsound(PREFERENCES, error) from None
    for name in transfer.TABLES:
        try:
            with scratch.db.write() as tx:
                for batch in _batches(scratch, export, name):
                    transfer.add(tx, name, batch)
                    vet_added(tx, scratch.learner, batch)
        except (IntegrityError, ValueError) as error:
            raise _unsound(f"{name}.jsonl", error) from None


def read_entry(export: ZipFile, name: str, most_bytes: int) -> bytes:
    if (size := _size(export, name)) > most_bytes:
        raise TooLarge(f"In this export, {name[:80]} is over the limit of {most_bytes // 1024:,} KB.")
    with export.open(name) as stream:
        return stream.read(size + 1)  # asked for everything, `zipfile` inflates past the declared size


def _size(export: ZipFile, name: str) -> int:
    try:
        return export.getinfo(name).file_size
    except KeyError:
        raise Refusal(f"This export is incomplete: it has no {name}.") from None


def _batches(scratch: Desk, export: ZipFile, name: str) -> Iterator[list[Owned]]:
    table, file = transfer.TABLES[name], f"{name}.jsonl"
    if not _size(export, file):
        return
    batch, size, longest = [], 0, table.longest_kb * 1024
    with export.open(file) as stream:
        for number, line in enumerate(iter(partial(stream.readline, longest + 1), b""), 1):
            if len(line) > longest:
                raise TooLarge(f"In this export, line {number} of {file} is over the limit of {table.longest_kb} KB.")
            if number > _MAX_RECORDS and name not in transfer.WORK:
                raise TooLarge(f"In this export, {file} is over the limit of {_MAX_RECORDS:,} records.")
            ours: dict[str, object] = {"learner_id": scratch.learner}
            if name == "photo":
                ours["jpeg"] = read_entry(export, photo_name(number), photos.MAX_BYTES)
            try:
                fields = from_json(line, allow_inf_nan=False)
                record = table.record.model_validate(fields | ours if isinstance(fields, dict) else [])
                vet(scratch, record)
            except (ValueError, NoResultFound) as error:
                raise _unsound(f"line {number} of {file}", error) from None
            batch.append(record)
            size += len(line)
            if size > MB // 4 or name == "photo":
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _unsound(place: str, error: Exception) -> Refusal:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        reason = ": ".join([*map(str, first["loc"][:1]), first["msg"].removeprefix("Value error, ")])
    elif isinstance(error, IntegrityError):
        reason = "a record is repeated, has no attempt, or is a card's second unfinished attempt"
    else:
        reason = "its card's text is missing" if isinstance(error, NoResultFound) else str(error)
    return Refusal(f"This export has a fault in {place}: {reason[:200].rstrip('.')}. Nothing was imported.")
