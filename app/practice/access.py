"""Making, recognising and ending sign-ins, tokens and one-time links."""

from contextlib import suppress
from datetime import datetime, timedelta
from hashlib import sha256
from secrets import token_urlsafe

from sqlalchemy.exc import SQLAlchemyError

from app.practice.desk import Desk
from app.practice.errors import NotFound, Refusal
from app.store import accounts, keys
from app.store.database import Database, Transaction
from app.store.keys import Key, Kind
from app.store.learners import OWNER

# A sign-in's time runs from its last use. A token lasts until it is revoked.
LIFETIME: dict[Kind, timedelta] = {
    "sign_in": timedelta(days=30),
    "device_link": timedelta(minutes=5),
    "password_link": timedelta(days=7),
}
TOKENS: tuple[Kind, ...] = ("api", "feed")
MAX_TOKENS = 50
_USE_NOTED_EVERY = timedelta(hours=1)


class SpentLink(NotFound):
    def __init__(self) -> None:
        super().__init__("This link has been used, has run out, or was replaced by a newer one.")


def digest(secret: str) -> str:
    """A key is 192 random bits, so a quick hash is enough."""
    return sha256(secret.encode()).hexdigest()


def _expiry(kind: Kind, now: datetime) -> datetime | None:
    return now + LIFETIME[kind] if kind in LIFETIME else None


def issue(tx: Transaction, learner: int, kind: Kind, now: datetime, label: str = "") -> str:
    """Returns the secret, which cannot be read back later. A new link replaces the learner's last of its kind."""
    if kind in ("device_link", "password_link"):
        keys.remove_kind(tx, learner, kind)
    secret = token_urlsafe(24)
    expires_at = _expiry(kind, now)
    keys.add(
        tx, Key(learner_id=learner, digest=digest(secret), kind=kind, label=label, made_at=now, expires_at=expires_at)
    )
    return secret


def _find(tx: Transaction, kind: Kind, secret: str, now: datetime) -> Key | None:
    key = keys.get(tx, digest(secret))
    return key if key and key.kind == kind and key.is_live(now) else None


def recognise(db: Database, kind: Kind, secret: str, now: datetime) -> Key | None:
    with db.read() as tx:
        key = _find(tx, kind, secret, now)
    if key and (key.used_at is None or now - key.used_at >= _USE_NOTED_EVERY):
        # A full disk or a long import must not stop a learner from reading.
        with suppress(SQLAlchemyError), db.write() as tx:
            keys.note_use(tx, key.digest, now, _expiry(kind, now))
    return key


def is_claimed(db: Database) -> bool:
    with db.read() as tx:
        return accounts.is_claimed(tx)


def claim_link(db: Database, now: datetime) -> str | None:
    """The secret that sets the owner's first password, or None once there is one."""
    if is_claimed(db):
        return None
    with db.write() as tx:
        return issue(tx, OWNER, "password_link", now)


def open_link(tx: Transaction, kind: Kind, secret: str, now: datetime) -> Key:
    if key := _find(tx, kind, secret, now):
        return key
    raise SpentLink


def link_holder(db: Database, kind: Kind, secret: str, now: datetime) -> accounts.Account | None:
    """Whose link this is, without spending it. None stands for an owner who has no account yet."""
    with db.read() as tx:
        return accounts.get(tx, open_link(tx, kind, secret, now).learner_id)


def device_link(desk: Desk) -> str:
    with desk.db.write() as tx:
        own_account(tx, desk.learner)
        return issue(tx, desk.learner, "device_link", desk.now)


def sign_in_by_link(db: Database, secret: str, device: str, now: datetime) -> str:
    with db.write() as tx:
        link = open_link(tx, "device_link", secret, now)
        keys.remove(tx, link.learner_id, link.digest)
        return issue(tx, link.learner_id, "sign_in", now, device)


def new_token(desk: Desk, kind: Kind, label: str) -> str:
    with desk.db.write() as tx:
        own_account(tx, desk.learner)
        if sum(key.kind in TOKENS for key in keys.of(tx, desk.learner)) >= MAX_TOKENS:
            raise Refusal(f"You can hold {MAX_TOKENS} tokens. Revoke one first.")
        return issue(tx, desk.learner, kind, desk.now, label)


def held(desk: Desk) -> list[Key]:
    with desk.db.read() as tx:
        return [key for key in keys.of(tx, desk.learner) if key.is_live(desk.now)]


def revoke(desk: Desk, key_digest: str) -> None:
    with desk.db.write() as tx:
        keys.remove(tx, desk.learner, key_digest)


def account(desk: Desk) -> accounts.Account | None:
    with desk.db.read() as tx:
        return accounts.get(tx, desk.learner)


def own_account(tx: Transaction, learner: int) -> accounts.Account:
    """Nothing is handed out while there is no sign-in, since it would outlast the setting of a password."""
    if found := accounts.get(tx, learner):
        return found
    raise Refusal("Set a password first, with the command “blankboard reset-password”.")
