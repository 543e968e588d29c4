"""Study partners: other learners on the same server, whom only the owner can add or remove."""

from app.practice import access
from app.practice.desk import Desk
from app.practice.errors import NotFound, Refusal
from app.practice.passwords import free_name
from app.store import accounts
from app.store.accounts import Account
from app.store.database import Transaction
from app.store.learners import OWNER


def _require_owner(tx: Transaction, desk: Desk) -> None:
    if not desk.is_owner:
        raise Refusal("Only the owner of this server can add or remove study partners.")
    access.own_account(tx, OWNER)


def _partner(tx: Transaction, desk: Desk, learner: int) -> Account:
    _require_owner(tx, desk)
    if learner != OWNER and (found := accounts.get(tx, learner)):
        return found
    raise NotFound("There is no such study partner.")


def listed(desk: Desk) -> list[Account]:
    with desk.db.read() as tx:
        return [each for each in accounts.everyone(tx) if each.learner_id != OWNER and desk.is_owner]


def invite(desk: Desk, name: str) -> str:
    """Returns the secret of a link that sets their password. Inviting them again before they join replaces it."""
    with desk.db.write() as tx:
        _require_owner(tx, desk)
        waiting = accounts.named(tx, name.strip())
        partner = waiting if waiting and not waiting.password_hash else accounts.add_learner(tx, free_name(tx, name))
        return access.issue(tx, partner.learner_id, "password_link", desk.now)


def remove(desk: Desk, learner: int) -> None:
    with desk.db.write() as tx:
        accounts.remove_learner(tx, _partner(tx, desk, learner).learner_id)
