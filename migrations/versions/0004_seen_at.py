"""The other times at which an attempt showed its answer."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("attempt", sa.Column("seen_at", sa.JSON, nullable=False, server_default="[]"))
    # A grade given over an hour after Reveal was the one such time that a standing read.
    op.execute(
        "UPDATE attempt SET seen_at = json_array(replace(graded_at, ' ', 'T') || 'Z')"
        " WHERE (julianday(graded_at) - julianday(finished_at)) * 24 > 1"
    )
