"""Choosing, checking and resetting passwords. Hashing is slow, so it is never done inside a transaction."""

from datetime import datetime, timedelta
from math import ceil
from unicodedata import normalize

from app.practice import access
from app.practice.desk import Desk
from app.practice.errors import NotFound, Refusal
from app.store import accounts, guesses, keys
from app.store.accounts import Account
from app.store.database import Database, Transaction
from app.store.guesses import Guesses
from app.store.learners import OWNER

MIN_PASSWORD, MAX_PASSWORD, MAX_NAME = 8, 256, 40
OWNERS_USUAL_NAME = "owner"
_FREE_GUESSES = 5
_WAITS = [timedelta(minutes=minutes) for minutes in (1, 2, 4, 8, 15)]
_GUESSES_KEPT = timedelta(hours=2)
_WRONG = "That name and password do not match."


class TooManyGuesses(Refusal):
    def __init__(self, wait: timedelta) -> None:
        self.seconds = ceil(wait.total_seconds())
        super().__init__(f"Too many wrong passwords. Try again in {ceil(self.seconds / 60)} min.")


def _plain(name: str) -> str:
    return " ".join(normalize("NFKC", name).split())


def free_name(tx: Transaction, typed: str, learner: int | None = None) -> str:
    """The name as it will be stored, if nobody but `learner` has it."""
    name = _plain(typed)
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise Refusal(f"A name needs 1 to {MAX_NAME} visible characters.")
    if (holder := accounts.named(tx, name)) and holder.learner_id != learner:
        raise Refusal(f"Someone here is already called {holder.name}. Choose another name.")
    return name


def _hash(password: str) -> str:
    from argon2 import PasswordHasher  # slow to import, and seldom used

    # Keyboards differ in how they compose an accented letter.
    return PasswordHasher().hash(normalize("NFKC", password))


def _new_hash(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise Refusal(f"A password needs {MIN_PASSWORD} to {MAX_PASSWORD} characters.")
    return _hash(password)


def _matches(account: Account | None, password: str) -> bool:
    from argon2 import PasswordHasher
    from argon2.exceptions import VerifyMismatchError

    if account is None or account.password_hash is None:
        _hash(password)  # so that an unknown name takes as long as a known one
        return False
    try:
        return PasswordHasher().verify(account.password_hash, normalize("NFKC", password))
    except VerifyMismatchError:
        return False


def _name_digest(name: str) -> str:
    return access.digest(name.casefold())


def _count_guess(tx: Transaction, name: str, now: datetime) -> None:
    guesses.forget_before(tx, now - _GUESSES_KEPT)
    made = guesses.get(tx, _name_digest(name))
    if made and made.count >= _FREE_GUESSES:
        free_at = made.last_at + _WAITS[min(made.count - _FREE_GUESSES, len(_WAITS) - 1)]
        if now < free_at:
            raise TooManyGuesses(free_at - now)
    guesses.save(tx, Guesses(name_digest=_name_digest(name), count=made.count + 1 if made else 1, last_at=now))


def _check(db: Database, name: str, password: str, now: datetime) -> Account | None:
    """A guess is counted before it is checked, so that many sent at once gain nothing."""
    with db.write() as tx:
        _count_guess(tx, name, now)
        account = accounts.named(tx, name)
    return account if _matches(account, password) else None


def _accept(tx: Transaction, account: Account) -> None:
    if accounts.get(tx, account.learner_id) != account:  # it was reset while the password was being checked
        raise Refusal(_WRONG)
    guesses.forget(tx, _name_digest(account.name))


def _replace(tx: Transaction, learner: int, name: str, password_hash: str) -> None:
    accounts.save(tx, Account(learner_id=learner, name=name, password_hash=password_hash))
    keys.remove_all(tx, learner)
    guesses.forget(tx, _name_digest(name))


def sign_in(db: Database, name: str, password: str, device: str, now: datetime) -> str:
    """Returns the secret of a new sign-in, as do `choose` and `change`."""
    account = _check(db, _plain(name), password, now)
    if account is None:
        raise Refusal(_WRONG)
    with db.write() as tx:
        _accept(tx, account)
        return access.issue(tx, account.learner_id, "sign_in", now, device)


def choose(db: Database, link: str, name: str, password: str, device: str, now: datetime) -> str:
    """Spend the owner's first link, or a study partner's invitation."""
    access.link_holder(db, "password_link", link, now)
    password_hash = _new_hash(password)
    with db.write() as tx:
        learner = access.open_link(tx, "password_link", link, now).learner_id
        _replace(tx, learner, free_name(tx, name, learner), password_hash)
        return access.issue(tx, learner, "sign_in", now, device)


def change(desk: Desk, present: str, password: str, device: str) -> str:
    with desk.db.read() as tx:
        name = access.own_account(tx, desk.learner).name
    password_hash = _new_hash(password)
    account = _check(desk.db, name, present, desk.now)
    if account is None:
        raise Refusal("That is not your present password.")
    with desk.db.write() as tx:
        _accept(tx, account)
        _replace(tx, desk.learner, name, password_hash)
        return access.issue(tx, desk.learner, "sign_in", desk.now, device)


def account_to_reset(db: Database, name: str | None) -> Account:
    """With no name, the owner's. If there is no account yet, the name becomes the owner's."""
    with db.read() as tx:
        owner = accounts.get(tx, OWNER)
        if owner is None:
            return Account(learner_id=OWNER, name=free_name(tx, name or OWNERS_USUAL_NAME))
        if found := accounts.named(tx, _plain(name or owner.name)):
            return found
        names = ", ".join(each.name for each in accounts.everyone(tx))
        raise NotFound(f"Nobody here is called {name}. The names are: {names}.")


def reset(db: Database, account: Account, password: str) -> None:
    password_hash = _new_hash(password)
    with db.write() as tx:
        # Whoever had the owner's password could have invited themselves under another name.
        if account.learner_id == OWNER:
            accounts.end_all_access(tx)
        _replace(tx, account.learner_id, account.name, password_hash)
