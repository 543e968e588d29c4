"""Accounts, their sign-ins and tokens, and the count of wrong passwords."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _learner() -> sa.Column[int]:
    return sa.Column("learner_id", sa.Integer, sa.ForeignKey("learner.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "account",
        _learner(),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("password_hash", sa.String),
    )
    op.create_table(
        "access_key",
        _learner(),
        sa.Column("digest", sa.String, primary_key=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("label", sa.String, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("used_at", sa.DateTime),
        sa.Column("expires_at", sa.DateTime),
    )
    op.create_index("ix_access_key_digest", "access_key", ["digest"], unique=True)
    op.create_table(
        "guesses",
        sa.Column("name_digest", sa.String, primary_key=True),
        sa.Column("count", sa.Integer, nullable=False),
        sa.Column("last_at", sa.DateTime, nullable=False),
    )
