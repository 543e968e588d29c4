"""Learners, their attempts, mock interviews and practice results."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _learner() -> sa.Column[int]:
    return sa.Column("learner_id", sa.Integer, sa.ForeignKey("learner.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "learner",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("preferences", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.execute("INSERT INTO learner (id, preferences) VALUES (1, '{}')")
    op.create_table(
        "attempt",
        _learner(),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("card", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("revision", sa.String, nullable=False),
        sa.Column("mock", sa.String),
        sa.Column("timezone", sa.String, nullable=False),
        sa.Column("limit_seconds", sa.Integer, nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False),
        sa.Column("finished_at", sa.DateTime),
        sa.Column("graded_at", sa.DateTime),
        sa.Column("seconds", sa.Integer, nullable=False),
        sa.Column("marks", sa.JSON, nullable=False),
        sa.Column("shown", sa.Integer, nullable=False),
        sa.Column("steps", sa.JSON, nullable=False),
        sa.Column("number", sa.JSON),
        sa.Column("recall", sa.JSON),
        sa.Column("spoken", sa.JSON),
        sa.Column("note", sa.String, nullable=False),
        sa.Column("corrections", sa.JSON, nullable=False),
    )
    op.create_index("attempt_by_card", "attempt", ["learner_id", "card", "finished_at"])
    op.create_index("attempt_by_time", "attempt", ["learner_id", "finished_at"])
    op.create_index("attempt_by_mock", "attempt", ["learner_id", "mock"])
    op.create_index(
        "attempt_unfinished",
        "attempt",
        ["learner_id", "card"],
        unique=True,
        sqlite_where=sa.text("state IN ('running', 'revealed')"),
    )
    op.create_table(
        "history_stamp",
        _learner(),
        sa.Column("card", sa.String, primary_key=True),
        sa.Column("stamp", sa.Integer, nullable=False),
    )
    op.create_table(
        "revision",
        _learner(),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("path", sa.String, nullable=False),
        sa.Column("text", sa.String, nullable=False),
    )
    op.create_table(
        "mock",
        _learner(),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("minutes", sa.Integer, nullable=False),
        sa.Column("cards", sa.JSON, nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False),
        sa.Column("ended_at", sa.DateTime),
    )
    op.create_table(
        "result",
        _learner(),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("item", sa.String, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("score", sa.Integer, nullable=False),
        sa.Column("out_of", sa.Integer, nullable=False),
        sa.Column("slip", sa.String, nullable=False),
    )
    op.create_index("result_by_time", "result", ["learner_id", "kind", "at"])
