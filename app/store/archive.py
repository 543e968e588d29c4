"""Zip files that say what they are. Backups and exports both take this form, and neither is trusted when read."""

import io
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import AwareDatetime, BaseModel, ValidationError

from app.store.errors import DataError, NoRoom

Kind = Literal["backup", "export"]

# Raise one when its contents change shape, and go on reading every lower one.
FORMATS: dict[Kind, int] = {"backup": 1, "export": 1}
MANIFEST = "blankboard.json"
CARDS = "cards/"
MB = 1024 * 1024

_MAX_INDEX_BYTES = 8 * MB
_MAX_INFLATION = 100
_ALWAYS_ALLOWED_BYTES = 64 * MB
_SPARE_BYTES = 16 * MB
_OTHER_KIND = {
    "backup": "This is a backup, not an export. Restore it with `blankboard restore`.",
    "export": "This is an export, not a backup. Import it from Settings.",
}


class Manifest(BaseModel):
    kind: Kind
    format: int
    made_at: AwareDatetime


@contextmanager
def writing(file: IO[bytes], kind: Kind, now: datetime) -> Iterator[ZipFile]:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, Manifest(kind=kind, format=FORMATS[kind], made_at=now).model_dump_json())
        yield archive


class _Bounded(io.BufferedReader):
    """`zipfile` takes its whole index in one read, and makes an object of every line."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_INDEX_BYTES:
            raise DataError("This archive lists too many files: its index is over the limit of 8 MB.")
        return super().read(size)


@contextmanager
def reading(path: Path, kind: Kind) -> Iterator[tuple[ZipFile, Manifest]]:
    """No entry of the archive leads out of a folder, or yields more bytes than it declares."""
    try:
        with _Bounded(io.FileIO(path)) as file, ZipFile(file) as archive:
            _check_entries(archive, path.stat().st_size)
            yield archive, _manifest(archive, kind)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError):
        raise DataError(f"This is not a Blankboard {kind}, or it is damaged or cut short. Try another copy.") from None


def _check_entries(archive: ZipFile, size: int) -> None:
    for entry in archive.infolist():
        # Read in Windows' manner, a name shows every separator and drive that any system would find in it.
        path = PureWindowsPath(entry.filename)
        if path.anchor or ".." in path.parts or not path.parts:
            raise DataError(f"This archive holds a path that leads out of it: {entry.filename[:80]!r}.")
        # `zipfile` inflates the other methods without a bound. Bit 0 marks encryption.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or entry.flag_bits & 1:
            raise DataError("This archive is encrypted or packed in another way. Use the file as Blankboard wrote it.")
        if not 0 <= entry.header_offset < size:
            raise BadZipFile
    if unpacked_size(archive) > max(_ALWAYS_ALLOWED_BYTES, size * _MAX_INFLATION):
        raise DataError(f"This archive unpacks to over {_MAX_INFLATION} times its size, which is the limit.")


def _manifest(archive: ZipFile, kind: Kind) -> Manifest:
    try:
        with archive.open(MANIFEST) as stream:
            manifest = Manifest.model_validate_json(stream.read(4096))
    except (KeyError, ValidationError):
        raise BadZipFile from None
    if manifest.kind != kind:
        raise DataError(_OTHER_KIND[manifest.kind])
    if manifest.format > FORMATS[kind]:
        raise DataError(f"This {kind} is from a newer version of Blankboard. Upgrade this one, then try again.")
    return manifest


def unpacked_size(archive: ZipFile) -> int:
    return sum(entry.file_size for entry in archive.infolist())


def require_room(folder: Path, needed: int) -> None:
    """Something is always left over, so that a copy never takes the room that the next attempt needs."""
    needed, free = needed + _SPARE_BYTES, shutil.disk_usage(folder).free
    if needed > free:
        raise NoRoom(f"The disk has {free // MB:,} MB free, and this needs {needed // MB:,} MB. Make room first.")


def add_cards(archive: ZipFile, own_cards: Path, files: Iterable[Path]) -> None:
    for file in files:
        # A name that is not UTF-8 cannot be packed, and is never read as a card either.
        with suppress(FileNotFoundError, UnicodeEncodeError):
            archive.write(file, CARDS + file.relative_to(own_cards).as_posix())


def card_files(folder: Path, deck: Path | None = None) -> Iterator[Path]:
    """As when cards are read, hidden names are passed over, and only a deck's own folder may be a link."""
    for path in sorted(folder.glob("[!.]*")):
        if path.is_dir() and not (deck and path.is_symlink()):
            yield from card_files(path, deck or path)
        elif path.is_file() and path.resolve().is_relative_to((deck or folder).resolve()):
            yield path


def flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
