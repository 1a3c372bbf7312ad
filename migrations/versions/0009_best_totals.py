"""Indexes that find the club's best total, and a player's."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_index("ix_seats_played_low_total", "seats", ["played_low", "total"])
    op.create_index(
        "ix_seats_account_id_played_low_total", "seats", ["account_id", "played_low", "total"]
    )
