"""Prices that depend on the fee, and seats that were played for a low total."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column(
        "seats", sa.Column("played_low", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "fee_prices",
        sa.Column("odds_id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("fee", WHOLE, autoincrement=False, nullable=False),
        sa.Column("best", sa.JSON(), nullable=False),
        sa.Column("score_play", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["odds_id"], ["odds_versions.id"], name="fk_fee_prices_odds_id"),
        sa.PrimaryKeyConstraint("odds_id", "fee", name="pk_fee_prices"),
    )
