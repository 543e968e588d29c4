"""How one server is set up."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    host: str = "127.0.0.1"
    port: int = 8000
    base_url: str = ""

    @property
    def database(self) -> Path:
        return self.data_dir / "blankboard.db"

    @property
    def own_cards(self) -> Path:
        return self.data_dir / "cards"

    @property
    def prefix(self) -> str:
        """The sub-path that the app is served under, without a closing slash."""
        return urlsplit(self.base_url).path.rstrip("/")
