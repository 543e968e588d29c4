"""Reads and writes the learner's own files. Nothing is replaced unless the writer names the version that it saw."""

from hashlib import file_digest, sha256
from pathlib import Path, PurePosixPath
from threading import Lock

from app.decks.atomic import write_whole
from app.decks.catalog import IMAGE_TYPES
from app.decks.library import MARKDOWN_TYPES, MAX_FILE_BYTES
from app.paths import BUILT_IN_CARDS

MAX_IMAGE_BYTES = 10 * 1024 * 1024
ABSENT = ""  # the version of a file that does not exist
_MAX_NAME_BYTES = 200
_MAX_DEPTH = 20
_WRITING = Lock()


class Unfit(ValueError):
    """The name or the content cannot be stored. The message is for the learner."""


class Changed(Exception):
    """The file is not the version that the writer saw."""


def version_of(data: bytes) -> str:
    return sha256(data).hexdigest()


class OwnFiles:
    """Each method may raise Unfit or OSError."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def locate(self, path: PurePosixPath) -> Path:
        if path.is_absolute() or not 0 < len(path.parts) <= _MAX_DEPTH or not all(map(_is_plain, path.parts)):
            raise Unfit("A name cannot be empty or very long, start with a dot, or hold a backslash.")
        folder = self.root / path.parts[0] if len(path.parts) > 1 else self.root
        file = (self.root / path).resolve()
        if not file.is_relative_to(folder.resolve()) or file.is_relative_to(BUILT_IN_CARDS.resolve()):
            raise Unfit("That is not one of your own files.")
        return file

    def read(self, path: PurePosixPath) -> bytes | None:
        file = self.locate(path)
        if not file.is_file():
            return None
        with file.open("rb") as stream:
            return _within_limit(path, stream.read(size_limit(path) + 1))

    def version(self, path: PurePosixPath) -> str:
        file = self.locate(path)
        if not file.is_file():
            return ABSENT
        with file.open("rb") as stream:
            return file_digest(stream, "sha256").hexdigest()

    def write(self, path: PurePosixPath, data: bytes, seen: str) -> None:
        """Raises Changed. Repeating a write changes nothing."""
        file = self.locate(path)
        if path.suffix.lower() not in MARKDOWN_TYPES | IMAGE_TYPES:
            raise Unfit("Only .md files and PNG, JPEG, GIF, WebP and SVG images can be stored.")
        if (BUILT_IN_CARDS / path).exists():
            raise Unfit("A built-in file has this name. Choose another name or another deck.")

        def require_unchanged() -> None:
            if self.version(path) != seen:
                raise Changed

        _within_limit(path, data)
        with _WRITING:
            if self.version(path) != version_of(data):
                file.parent.mkdir(parents=True, exist_ok=True)
                write_whole(file, data, require_unchanged)

    def remove(self, path: PurePosixPath) -> None:
        """A link is removed, and not what it points to."""
        self.locate(path)
        (self.root / path).unlink(missing_ok=True)


def size_limit(path: PurePosixPath) -> int:
    return MAX_IMAGE_BYTES if path.suffix.lower() in IMAGE_TYPES else MAX_FILE_BYTES


def _within_limit(path: PurePosixPath, data: bytes) -> bytes:
    if len(data) > size_limit(path):
        limit = "10 MB" if size_limit(path) == MAX_IMAGE_BYTES else "256 KB"
        raise Unfit(f"This file is over the limit of {limit}.")
    return data


def _is_plain(name: str) -> bool:
    has_drive = name[1:2] == ":"
    is_odd = name.startswith(".") or "\\" in name or has_drive or any(letter < " " for letter in name)
    return not is_odd and len(name.encode(errors="replace")) <= _MAX_NAME_BYTES
