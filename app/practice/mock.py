"""A mock interview: rounds of a question at the board, a spoken follow-up and a number, graded only at the end."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from app.decks.model import Card, Question
from app.practice import numbers
from app.practice.attempts import changing, new_attempt, stop_clock
from app.practice.desk import Desk
from app.practice.drill import make_room
from app.practice.errors import NotFound, Refusal
from app.practice.grading import among
from app.protocol.rules import Loop, in_loop
from app.store import attempts, mocks
from app.store.attempt import Attempt, Spoken
from app.store.database import Transaction
from app.store.mocks import Mock

LENGTHS = (20, 45)
_TALK_SECONDS = 120  # allowed for a round's follow-up and number
_MINUTES_A_CANDIDATE = 3  # more cards are drawn than fit, so that a quick learner does not run out
_WEIGHTS = {"marked": 8, "passed": 4, "new": 2, "mastered": 1}


@dataclass(frozen=True)
class Interview:
    mock: Mock
    rounds: list[Attempt]  # those begun, in order

    @property
    def current(self) -> Attempt | None:
        """The round in play, until the mock ends."""
        in_play = [each for each in self.rounds if each.state == "running" or owes_talk(each)]
        return in_play[0] if in_play and not self.mock.ended_at else None

    @property
    def to_grade(self) -> Attempt | None:
        return next((each for each in self.rounds if each.is_unfinished), None)


def owes_talk(round: Attempt) -> bool:
    return round.state == "revealed" and (round.owes_number or bool(round.spoken and not round.spoken.answered))


def find(desk: Desk, id: str) -> Interview:
    with desk.db.read() as tx:
        return _load(desk, tx, id)


def latest(desk: Desk, count: int) -> list[Mock]:
    with desk.db.read() as tx:
        return mocks.latest(tx, desk.learner, count)


def start(desk: Desk, new_id: str, minutes: int, loop: Loop) -> Mock:
    """Start a mock, or return the one under way. The id seeds the choice of cards."""
    cards = _choose(desk, Random(new_id), minutes, loop)
    with desk.db.write() as tx:
        for running in mocks.latest(tx, desk.learner, 1):
            if not running.ended_at:
                return running
        if not cards:
            raise Refusal("No card is free for a mock. Switch a deck on in Settings, or finish your open attempts.")
        mock = Mock(learner_id=desk.learner, id=new_id, minutes=minutes, cards=cards, started_at=desk.now)
        mocks.save(tx, mock)
        _move_on(desk, tx, Interview(mock, []))
    return mock


def _choose(desk: Desk, chance: Random, minutes: int, loop: Loop) -> list[str]:
    pool = [card for card in desk.cards_on if in_loop(card.loop, loop) and card.id not in desk.unfinished]
    # Sorting on exponential waits draws without replacement, in proportion to the weights.
    pool.sort(key=lambda card: chance.expovariate(_WEIGHTS[desk.history(card.id).standing.state]))
    return [card.id for card in pool[: minutes // _MINUTES_A_CANDIDATE]]


def advance(desk: Desk, id: str) -> None:
    """Once a round is over, begin the next, or end the mock if no card fits the minutes left."""
    with desk.db.write() as tx:
        interview = _load(desk, tx, id)
        if not interview.mock.ended_at and not interview.current:
            _move_on(desk, tx, interview)


def _move_on(desk: Desk, tx: Transaction, interview: Interview) -> None:
    mock = interview.mock
    asked = max((mock.cards.index(each.card) + 1 for each in interview.rounds), default=0)
    left = mock.minutes * 60 - (desk.now - mock.started_at).total_seconds()
    for card in desk.catalog.existing(mock.cards[asked:]):
        if card.limit_seconds + _TALK_SECONDS <= left and not make_room(desk, tx, card):
            attempts.save(tx, _round(desk, tx, mock, card))
            return
    mock.ended_at = desk.now
    mocks.save(tx, mock)


def _round(desk: Desk, tx: Transaction, mock: Mock, card: Card) -> Attempt:
    id = f"{mock.id}-{mock.cards.index(card.id) + 1}"
    round = new_attempt(desk, tx, card, id, "mock", card.asked.steps if card.asked else range(len(card.steps)))
    round.mock = mock.id
    round.number = numbers.choose(card, id, fixed=False)
    # A follow-up goes beyond the derivation just given, so level 2 is the last choice.
    beyond = [question for question in card.questions if question.level != 2] or card.questions
    if beyond:
        question = Random(id).choice(beyond)
        round.spoken = Spoken(question=question.id, answered=False, out_of=len(question.points))
    return round


def follow_up(card: Card, round: Attempt) -> Question | None:
    return next((each for each in card.questions if round.spoken and each.id == round.spoken.question), None)


def answer_follow_up(desk: Desk, round_id: str) -> Attempt:
    with changing(desk, round_id) as round:
        if round.spoken and round.kind == "mock":
            round.spoken.answered = True
    return round


def tick_follow_up(desk: Desk, round_id: str, said: Iterable[int]) -> None:
    with changing(desk, round_id) as round:
        if round.spoken and round.kind == "mock":
            round.spoken.said = among(said, round.spoken.out_of)


def end(desk: Desk, id: str) -> None:
    with desk.db.write() as tx:
        interview = _load(desk, tx, id)
        if interview.mock.ended_at:
            return
        if round := interview.current:
            if round.state == "running":
                stop_clock(desk, round)
                round.state = "revealed"
            if round.spoken and not round.spoken.answered:
                round.spoken = None
            if round.owes_number:
                round.number = None
            numbers.close_if_complete(desk, round)
            attempts.save(tx, round)
        interview.mock.ended_at = desk.now
        mocks.save(tx, interview.mock)


def _load(desk: Desk, tx: Transaction, id: str) -> Interview:
    mock = mocks.get(tx, desk.learner, id)
    if mock is None:
        raise NotFound("There is no such mock interview.")
    rounds = attempts.of_mock(tx, desk.learner, id)
    return Interview(mock, sorted(rounds, key=lambda each: mock.cards.index(each.card)))
