"""What an imported record must be, beyond its types, for every page to be able to show it. Raises ValueError."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from pathlib import PurePosixPath

from PIL import Image
from pydantic import TypeAdapter

from app.answers.draws import answers
from app.answers.errors import RecipeError, Unreadable
from app.decks.library import MAX_FILE_BYTES
from app.decks.model import MOVES, Card
from app.decks.outline import FormatError
from app.practice import mock, photos, problems, work
from app.practice.attempts import card_of
from app.practice.desk import Desk
from app.practice.grading import MAX_NOTE, among
from app.store import drafts, ink, mocks, revisions
from app.store import photos as stored_photos
from app.store.attempt import Attempt, Number
from app.store.database import Transaction
from app.store.drafts import Draft
from app.store.ink import Ink
from app.store.learners import Owned, ZoneName
from app.store.mocks import Mock
from app.store.photos import Photo
from app.store.results import Result
from app.store.transfer import Revision

# Wide enough for a server whose clock was once wrong, and narrow enough for any sum of dates.
_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
_LONGEST_SECONDS = (_LATEST - _EARLIEST).total_seconds()
_MAX_PIXELS = 4000 * 4000
_ONE_PART_OF_AN_ADDRESS = re.compile(r"(?!\.+\Z)[^/\\\x00-\x1f]{1,200}")
_ZONE = TypeAdapter[str](ZoneName)


def vet(desk: Desk, record: Owned) -> None:
    """The desk's database holds the records that came before this one's kind."""
    match record:
        case Revision():
            _require(len(record.text.encode()) <= MAX_FILE_BYTES, "the card is over the limit of 256 KB")
            _require(PurePosixPath(record.path).name, "the card has no file name")
        case Mock():
            _vet_id(record.id)
            _vet_times(record.started_at, record.ended_at)
            _require(0 < record.minutes <= 1440, "its length is out of range")
        case Attempt():
            _vet_attempt(desk, record)
        case Result():
            _vet_times(record.at)
            _require(0 <= record.score <= record.out_of <= MAX_FILE_BYTES, "its score is out of range")
        case Photo():
            _vet_times(record.added_at)
            _vet_photo(record)


def vet_added(tx: Transaction, learner: int, batch: Sequence[Owned]) -> None:
    """The checks that need the batch to have been stored. Work is held to the same limits as when it is made."""
    for each in batch:
        if isinstance(each, Revision):
            _require(revisions.keep(tx, learner, each.path, each.text) == each.id, "a card's text has been altered")
    for id in {each.attempt for each in batch if isinstance(each, Ink)}:
        _require(ink.stored_bytes(tx, learner, id) <= work.MAX_INK_BYTES, "an attempt has over 5 MB of ink")
    for id in {each.attempt for each in batch if isinstance(each, Draft)}:
        typed = sum(len(draft.text.encode()) for draft in drafts.of_attempt(tx, learner, id))
        _require(typed <= work.MAX_TYPED_BYTES, "an attempt has over 100 KB of typed work")
    for id in {each.attempt for each in batch if isinstance(each, Photo)}:
        _require(len(stored_photos.of_attempt(tx, learner, id)) <= photos.MAX_PHOTOS, "an attempt has over 6 photos")


def _vet_id(id: str) -> None:
    _require(_ONE_PART_OF_AN_ADDRESS.fullmatch(id), "its id cannot be part of an address")


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def _vet_times(*moments: datetime | None) -> None:
    for moment in filter(None, moments):
        _require(moment.tzinfo and _EARLIEST <= moment <= _LATEST, "a time has no zone, or is out of range")


def _vet_attempt(desk: Desk, attempt: Attempt) -> None:
    _vet_id(attempt.id)
    _ZONE.validate_python(attempt.timezone)
    _vet_times(attempt.started_at, attempt.finished_at, attempt.graded_at, *(each.at for each in attempt.corrections))
    _vet_times(*attempt.seen_at)
    _require(attempt.finished_at or attempt.state in ("running", "discarded"), "it has no finish time")
    # A clock that was set back can leave a repair with a negative time.
    durations = (attempt.seconds, *(each.seconds for each in attempt.corrections))
    least = -_LONGEST_SECONDS if attempt.kind in ("guided", "retry") else 0
    _require(all(least <= each <= _LONGEST_SECONDS for each in durations), "its time taken is out of range")
    _require(0 < attempt.limit_seconds <= 24 * 3600, "its time limit is out of range")
    _require(len(attempt.note) <= MAX_NOTE, f"its note is over the limit of {MAX_NOTE:,} characters")
    _require(not attempt.recall or set(attempt.recall.moves) <= set(MOVES), "it names an unknown move")
    try:
        card = card_of(desk, attempt)
    except FormatError as error:
        raise ValueError(f"its card cannot be read ({error})") from None
    _require(card.id == attempt.card, "it holds the text of another card")
    _vet_steps(attempt, card)
    _vet_round(desk, attempt, card)
    if attempt.number:
        _vet_number(attempt.number, card)


def _vet_steps(attempt: Attempt, card: Card) -> None:
    indexes = [step.index for step in attempt.steps]
    _require(sorted(indexes) == among(indexes, len(card.steps)), "its steps are not those of its card")
    _require(0 <= attempt.shown <= len(card.steps), "it shows steps that its card lacks")
    if attempt.is_unfinished:
        _require(attempt.kind != "logged" and attempt.steps, "it is unfinished, yet has no steps")
        _require(attempt.next_step or attempt.state == "revealed", "it is running, yet every step is graded")
        _require(attempt.next_step or attempt.owes_number, "it is unfinished, yet has nothing left to do")


def _vet_round(desk: Desk, attempt: Attempt, card: Card) -> None:
    _require((attempt.kind == "mock") == (attempt.mock is not None), "only a mock's round belongs to a mock")
    if attempt.mock is not None:
        with desk.db.read() as tx:
            interview = mocks.get(tx, desk.learner, attempt.mock)
        _require(interview and attempt.card in interview.cards, "its mock interview is missing")
        _require(not attempt.spoken or mock.follow_up(card, attempt), "its follow-up is not one of its card's")


def _vet_number(number: Number, card: Card) -> None:
    _require(number.problem in card.problems, "its number is not one of its card's problems")
    asked = problems.asked_in(card, number)
    recipe = asked.problem.recipe
    _require(recipe.kind != "formula" and set(recipe.names) <= set(number.values), "its number has no values")
    _require(all(map(math.isfinite, [*number.values.values(), *number.answers])), "its number is not finite")
    try:
        _require(len(answers(recipe, number.values)) == len(number.answers), "its number has the wrong answers")
        _ = asked.answers_tex
    except (RecipeError, Unreadable) as error:
        raise ValueError(f"its number cannot be worked out ({error})") from None


def _vet_photo(photo: Photo) -> None:
    try:
        with Image.open(BytesIO(photo.jpeg), formats=["JPEG"]) as image:
            _require(image.size == (photo.width, photo.height), "the photo is not of its stated size")
            _require(photo.width * photo.height <= _MAX_PIXELS, "the photo is larger than any that Blankboard keeps")
            image.draft("L", (1, 1))  # reads every byte, at an eighth of the size
            image.load()
    except (OSError, Image.DecompressionBombError):
        raise ValueError("the photo is not a whole JPEG image") from None
