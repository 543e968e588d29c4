"""Writing a file so that a crash or a full disk leaves either the old one or the new."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4


def write_whole(file: Path, data: bytes, last_check: Callable[[], object] = lambda: None) -> None:
    """`last_check` runs after the slow part, and may raise to leave the file as it is."""
    # Hidden, so that the library does not read it.
    draft = file.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        last_check()
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
