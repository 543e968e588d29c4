"""A data directory with so many cards and attempts, the same on every run."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from sqlalchemy import insert

from app.practice.attempts import close, new_attempt
from app.settings import Settings
from app.store import attempts
from app.store.learners import OWNER
from app.web.application import create_app


def populate(data_dir: Path, cards: int, tries: int) -> None:
    """The built-in cards, topped up with copies. Attempts spread over a year, and three in ten miss a step."""
    settings, chance, now = Settings(data_dir), Random(0), datetime.now(UTC)
    site = create_app(settings).state.site
    built_in = list(site.desk(OWNER).catalog.cards.values())
    for number in range(cards - len(built_in)):
        card = built_in[number % len(built_in)]
        file = settings.own_cards / card.deck / f"copy-{number}.md"
        file.parent.mkdir(exist_ok=True)
        file.write_text(re.sub(r"(?m)^(id|number):.*\n", "", card.text), "utf-8")

    desk = site.desk(OWNER)
    with site.db.write() as tx:
        for card in desk.catalog.cards.values():
            blank, rows = new_attempt(desk, tx, card, "", "timed", range(len(card.steps))), []
            for number in range(-(-tries // cards)):
                attempt = blank.model_copy(deep=True, update={"id": f"{card.id}-{number}"})
                missed = chance.choice(attempt.steps) if chance.random() < 0.3 else None
                for step in attempt.steps:
                    step.grade = "slipped" if step is missed else "right"
                close(desk, attempt)
                attempt.seconds = chance.randint(card.limit_seconds // 2, card.limit_seconds)
                attempt.started_at = now - timedelta(days=chance.uniform(1, 365))
                attempt.finished_at = attempt.started_at + timedelta(seconds=attempt.seconds)
                attempt.graded_at = attempt.finished_at + timedelta(minutes=4)
                rows.append(dict(attempt))
            tx.connection().execute(insert(attempts.AttemptRow), rows)
            attempts.restamp(tx, OWNER, card.id)
    site.db.close()
