"""How one server is set up."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

Clock = Callable[[], datetime]

_ADDRESS = re.compile(
    r"(?P<scheme>https?)://(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(:(?P<port>\d{1,5}))?(?P<path>(/[\w~-][\w.~-]*)*)/?",
    re.ASCII | re.IGNORECASE,
)
_USUAL_PORT = {"http": 80, "https": 443}


def system_clock() -> datetime:
    return datetime.now(UTC)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def tidy_address(typed: str) -> str:
    """A server's address as a browser writes it, without a closing slash. Raises ValueError for anything else."""
    found = _ADDRESS.fullmatch(typed.strip())
    if not found or int(found["port"] or 0) > 65535 or not urlsplit(found[0]).hostname:
        raise ValueError("Give a whole address, such as https://example.org/drill or http://192.168.1.20:8000.")
    scheme = found["scheme"].lower()
    port = int(found["port"] or _USUAL_PORT[scheme])
    return f"{scheme}://{found['host'].lower()}{'' if port == _USUAL_PORT[scheme] else f':{port}'}{found['path']}"


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    host: str = "127.0.0.1"
    port: int = 8000
    base_url: str = ""  # as `tidy_address` gives it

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

    @property
    def is_local(self) -> bool:
        """Whether the server is meant for this machine alone. Only then may it do without sign-in."""
        return is_loopback(self.host) and not self.base_url
