"""What a player has yet to hear, and when and where a rematch was offered."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column(
        "seats", sa.Column("has_news", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_index(
        "ix_seats_account_id_has_news_game_id", "seats", ["account_id", "has_news", "game_id"]
    )
    op.add_column("games", sa.Column("rematch_at", sa.DateTime()))
    op.add_column("games", sa.Column("rematch_game_id", WHOLE))
