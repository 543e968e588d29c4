"""The learner's work on an attempt: ink, typed drafts and photos."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _create(table: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        table,
        sa.Column("learner_id", sa.Integer, sa.ForeignKey("learner.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("attempt", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        *columns,
        sa.ForeignKeyConstraint(["learner_id", "attempt"], ["attempt.learner_id", "attempt.id"], ondelete="CASCADE"),
    )


def upgrade() -> None:
    _create(
        "ink",
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("layer", sa.String, nullable=False),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("colour", sa.String, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("points", sa.JSON, nullable=False),
        sa.Column("strokes", sa.JSON, nullable=False),
    )
    _create(
        "draft",
        sa.Column("layer", sa.String, primary_key=True),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("text", sa.String, nullable=False),
    )
    _create(
        "photo",
        sa.Column("added_at", sa.DateTime, nullable=False),
        sa.Column("width", sa.Integer, nullable=False),
        sa.Column("height", sa.Integer, nullable=False),
        sa.Column("jpeg", sa.LargeBinary, nullable=False),
    )
