"""The planner, on worked cases and then on random histories, dates and budgets."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.protocol.plan import PlanCard, Wishes, plan, today
from app.protocol.rules import study_day
from app.protocol.standing import Sighting, advance, could_count, is_due, standing, with_upkeep

ZONE = ZoneInfo("Europe/London")
NOW = datetime(2027, 3, 15, 18, tzinfo=UTC)  # a Monday, 13 days before the clocks change
DAY = timedelta(days=1)
STARS = (1, 1, 2, 2, 1, 2, 3, 2, 2, 3, 2, 2, 3, 2, 3, 3, 2, 1, 2)


def card(id, *history, minutes=10, moves="", in_loop=True):
    """Each item of the history is (days ago, outcome)."""
    sightings = [Sighting(NOW - DAY * ago, ZONE, outcome) for ago, outcome in history]
    return PlanCard(id, minutes, standing(sightings), tuple(moves), in_loop)


def wishes(days=None, minutes=30, **changes):
    interview = None if days is None else NOW.date() + DAY * days
    return replace(Wishes(NOW, ZONE, minutes, interview, frozenset(), frozenset(), 0), **changes)


def built_in():
    return [card(str(number), minutes={1: 7, 2: 10, 3: 14}[stars]) for number, stars in enumerate(STARS, 1)]


def ids(day):
    return [entry.card for entry in day.entries]


def visits(result, id):
    return [(n, entry.reason) for n, day in enumerate(result.days) for entry in day.entries if entry.card == id]


def drill(cards, wanted, id, outcome="clean"):
    """The cards and wishes after one attempt."""
    index = [each.id for each in cards].index(id)
    done = cards[index]
    after = with_upkeep(advance(done.standing, Sighting(wanted.now, wanted.zone, outcome)))
    cards = [*cards[:index], replace(done, standing=after), *cards[index + 1 :]]
    return cards, replace(wanted, spent_today=wanted.spent_today + done.minutes)


def test_three_weeks_at_thirty_minutes_master_all_nineteen():
    result = plan(built_in(), wishes(21))
    assert (result.at_risk, result.minutes_needed, len(result.days)) == ((), None, 21)
    assert visits(result, "1")[:2] == [(0, "new"), (7, "week")]


@pytest.mark.parametrize(
    ("history", "days", "expected", "misses_week_check"),
    [
        ([], 9, [(0, "new"), (7, "week")], ()),
        ([], 5, [(0, "new"), (4, "early")], ("a",)),
        ([(0, "marked")], 10, [(2, "48h"), (9, "week")], ()),
        ([(0, "marked")], 6, [(2, "48h"), (5, "early")], ("a",)),
        ([(0, "marked")], 3, [(1, "early"), (2, "48h")], ("a",)),
        ([(3, "clean"), (1, "clean")], 7, [(4, "week")], ()),
    ],
)
def test_attempts_keep_the_protocols_dates_or_else_come_as_late_as_they_can(history, days, expected, misses_week_check):
    result = plan([card("a", *history)], wishes(days))
    assert (visits(result, "a"), result.at_risk, result.misses_week_check) == (expected, (), misses_week_check)


@pytest.mark.parametrize("days", [None, -1])
def test_without_a_date_ahead_it_is_two_weeks_of_protocol_order(days):
    cards = [card("new"), card("late", (3, "marked")), card("later", (12, "clean")), card("next")]
    result = plan(cards, wishes(days))
    assert [ids(day) for day in result.days[:2]] == [["later", "late", "new"], ["next"]]
    assert (len(result.days), result.at_risk, result.misses_week_check) == (14, (), ())


def test_the_interview_day_is_planned_alone_with_nothing_new():
    result = plan([card("new"), card("passed", (2, "clean"))], wishes(0))
    assert [ids(day) for day in result.days] == [["passed"]]
    assert (result.at_risk, result.out_of_days, result.minutes_needed) == (("new",), ("new",), None)


def test_a_loop_selects_only_new_cards():
    result = plan([card("out", in_loop=False), card("begun", (2, "marked"), in_loop=False)], wishes(10))
    assert (visits(result, "out"), ids(result.days[0]), result.at_risk) == ([], ["begun"], ())


def test_a_card_seen_late_at_night_is_planned_tomorrow_but_not_offered_before_it_could_count():
    night = NOW.replace(hour=23, minute=30)
    cards, wanted = drill([card("a")], wishes(2, now=night), "a")
    assert visits(plan(cards, wanted), "a") == [(1, "early")]
    assert ids(today(cards, wishes(2, now=night + timedelta(hours=7)))) == []
    assert ids(today(cards, wishes(2, now=night + timedelta(hours=8)))) == ["a"]


def test_a_new_card_just_read_through_does_not_hold_back_the_others():
    assert ids(today([card("a", (0, "seen")), card("b")], wishes(10))) == ["b"]


def test_a_card_over_the_budget_has_a_day_to_itself():
    cards = [card("long", minutes=14), card("short", minutes=7)]
    assert [ids(day) for day in plan(cards, wishes(minutes=10)).days[:2]] == [["long"], ["short"]]
    assert ids(today(cards, wishes(minutes=10, spent_today=1))) == []


def test_when_not_all_fit_begun_cards_are_finished_first():
    cards = [*(card(id) for id in "abcd"), card("marked", (2, "marked")), card("passed", (1, "clean"))]
    result = plan(cards, wishes(3, minutes=20))
    assert (result.at_risk, result.out_of_days, result.minutes_needed) == (("b", "c", "d"), (), 40)


def test_the_minutes_needed_allow_for_those_already_spent_today():
    assert plan([card("a", minutes=7)], wishes(2, minutes=5, spent_today=10)).minutes_needed == 17


def test_a_week_away_gives_an_ordinary_day():
    cards = [card(str(n), (10 + n, "marked")) for n in range(12)]
    assert ids(today(cards, wishes(30))) == ["11", "10", "9"]


def test_moves_are_mixed_with_due_cards_first():
    due = [card(id, (3, "marked"), moves=moves) for id, moves in [("a", "S"), ("b", "S"), ("c", "E")]]
    assert ids(today([card("new", moves="T"), *due], wishes(30, minutes=40))) == ["a", "c", "b", "new"]


def test_a_mastered_card_is_revisited_once_in_the_last_five_days():
    assert visits(plan([card("a", (8, "clean"), (1, "clean"))], wishes(12)), "a") == [(7, "revisit")]


@pytest.mark.parametrize("days", [30, 200])
def test_upkeep_comes_on_its_day_but_gives_way_to_mastery(days):
    kept = card("kept", (400, "clean"), (393, "clean"))
    assert visits(plan([kept, card("a")], wishes(days, minutes=10)), "kept")[0] == (0, "upkeep")
    result = plan([kept, *(card(str(n)) for n in range(days // 2))], wishes(days, minutes=10))
    assert (result.at_risk, visits(result, "kept")) == ((), [])


def test_finishing_early_does_not_make_the_list_grow():
    cards, wanted = drill(built_in(), wishes(21), "1")
    assert ids(today(cards, replace(wanted, spent_today=1))) == ["2", "3"]


def test_a_card_done_from_outside_the_list_takes_its_minutes_from_the_end():
    assert ids(today(*drill(built_in(), wishes(21), "19"))) == ["1", "2"]


@st.composite
def situations(draw):
    sighting = st.tuples(
        st.sampled_from([0, 0.3, 0.7, 1, 2, 3, 6, 7, 10, 20, 60]), st.sampled_from(["clean", "clean", "marked", "seen"])
    )
    cards = [
        card(
            str(number),
            *draw(st.lists(sighting, max_size=draw(st.sampled_from([0, 1, 4])))),
            minutes=draw(st.sampled_from([7, 10, 14])),
            moves=draw(st.sampled_from(["", "S", "E", "SA"])),
            in_loop=draw(st.sampled_from([True, True, True, False])),
        )
        for number in range(draw(st.integers(0, 19)))
    ]
    return cards, wishes(
        draw(st.sampled_from([None, *range(-1, 24), 45, 60])),
        draw(st.integers(5, 60)),
        now=NOW + timedelta(hours=draw(st.sampled_from([0, 5.5, 9.5, 11]))),
        days_off=draw(st.frozensets(st.integers(0, 6), max_size=2)),
        dates_off=draw(st.frozensets(st.dates(NOW.date(), date(2027, 4, 1)), max_size=2)),
        spent_today=draw(st.sampled_from([0, 0, 10, 70])),
    )


quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@quick
@given(situations())
def test_every_day_keeps_the_rules(situation):
    cards, wanted = situation
    result = plan(cards, wanted)
    assert today(cards, wanted) == result.days[0]
    by_id = {each.id: each for each in cards}
    for offset, day in enumerate(result.days):
        spent = 0 if offset else wanted.spent_today
        assert day.date == study_day(wanted.now, ZONE) + DAY * offset
        assert day.is_off == (day.date.weekday() in wanted.days_off or day.date in wanted.dates_off)
        assert len(set(ids(day))) == len(day.entries)
        if day.entries:
            assert not day.is_off
            assert spent + day.minutes <= wanted.daily_minutes or (len(day.entries) == 1 and not spent)
        due = [entry.reason in ("48h", "week", "upkeep") for entry in day.entries]
        assert due == sorted(due, reverse=True)
    for entry in result.days[0].entries:
        now = by_id[entry.card].standing
        assert could_count(now, wanted.now, ZONE)
        assert (entry.reason == now.due_reason) == is_due(now, wanted.now, ZONE)
    begun = [by_id[entry.card] for day in result.days for entry in day.entries if entry.reason == "new"]
    assert all(each.in_loop for each in begun)
    unseen = [int(each.id) for each in begun if each.standing.last_seen is None]
    assert unseen == sorted(unseen)


@quick
@given(situations(), st.randoms())
def test_working_through_today_in_any_order_leaves_the_rest_as_it_was(situation, random):
    cards, wanted = situation
    left = list(today(cards, wanted).entries)
    while left:
        done = left.pop(random.randrange(len(left)))
        cards, wanted = drill(cards, wanted, done.card, random.choice(["clean", "marked"]))
        assert list(today(cards, wanted).entries) == left


@quick
@given(situations(), st.randoms())
def test_following_today_delivers_what_the_first_plan_promised(situation, random):
    cards, wanted = situation
    promise = plan(cards, wanted)
    for offset, day in enumerate(promise.days):
        if offset:
            now = datetime.combine(day.date, time(random.randint(12, 23)), ZONE).astimezone(UTC)
            wanted = replace(wanted, now=now, spent_today=0)
        for entry in today(cards, wanted).entries:
            cards, wanted = drill(cards, wanted, entry.card)
    if wanted.interview_date and wanted.interview_date >= promise.days[0].date:
        planned = [each for each in cards if each.in_loop or each.standing.state != "new"]
        assert tuple(each.id for each in planned if each.standing.state != "mastered") == promise.at_risk


@quick
@given(situations())
def test_the_minutes_needed_are_enough_and_one_fewer_is_not(situation):
    cards, wanted = situation
    result = plan(cards, wanted)

    def at_risk(minutes):
        return plan(cards, replace(wanted, daily_minutes=minutes)).at_risk

    assert at_risk(1000) == result.out_of_days
    assert not set(result.at_risk) & set(result.misses_week_check)
    if result.minutes_needed is None:
        assert result.at_risk == result.out_of_days
    else:
        assert result.minutes_needed > wanted.daily_minutes
        assert at_risk(result.minutes_needed) == result.out_of_days != at_risk(result.minutes_needed - 1)
