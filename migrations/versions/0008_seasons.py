"""Seasons, and the whole ranking of nights that kept only their top three."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "seasons",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.Column("starts_at", sa.DateTime(), nullable=False),
        sa.Column("ends_at", sa.DateTime(), nullable=False),
        sa.Column("ranked_by", sa.String(20), nullable=False),
        sa.Column("min_games", WHOLE, nullable=False),
        sa.Column("points", sa.JSON(), nullable=False),
        sa.Column("best_nights", WHOLE),
        sa.PrimaryKeyConstraint("id", name="pk_seasons"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "season_nights",
        *_figures("season_nights"),
        sa.Column("night", WHOLE, autoincrement=False, nullable=False),
        sa.Column("points", WHOLE, nullable=False, server_default="0"),
        sa.PrimaryKeyConstraint("season_id", "account_id", "night", name="pk_season_nights"),
    )
    op.create_table(
        "season_totals",
        *_figures("season_totals"),
        sa.Column("behind", sa.Double()),
        sa.PrimaryKeyConstraint("season_id", "account_id", name="pk_season_totals"),
    )
    for table, *columns in (
        ("season_nights", "season_id", "night", "won"),
        ("season_nights", "season_id", "night", "points"),
        ("season_totals", "season_id", "behind", "account_id"),
        ("seats", "account_id", "night"),
    ):
        op.create_index("_".join(["ix", table, *columns]), table, columns)
    _complete_rankings()


def _figures(table: str) -> list[Any]:
    return [
        sa.Column("season_id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("account_id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("games", WHOLE, nullable=False),
        sa.Column("high_games", WHOLE, nullable=False),
        sa.Column("sum_of_totals", WHOLE, nullable=False),
        sa.Column("best", WHOLE),
        sa.Column("won", WHOLE, nullable=False),
        sa.ForeignKeyConstraint(["season_id"], ["seasons.id"], name=f"fk_{table}_season_id"),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=f"fk_{table}_account_id"),
    ]


def _complete_rankings() -> None:
    """The top three stay as they were signed for, and the rest follow from the seats."""
    nights = sa.table("nights", sa.column("id"), sa.column("leaders", sa.JSON()))
    figures = sa.text("""
        SELECT account_id, COUNT(*), MAX(CASE WHEN NOT played_low THEN total END) AS best,
               CAST(SUM(won) AS BIGINT) AS chips
        FROM seats WHERE night = :night GROUP BY account_id
        ORDER BY chips DESC, best DESC NULLS LAST, account_id
    """)
    connection = op.get_bind()
    for night, leaders in connection.execute(sa.select(nights)).all():
        if kept := {account for account, *_ in leaders}:
            rows = connection.execute(figures, {"night": night})
            whole = leaders + [list(row) for row in rows if row.account_id not in kept]
            connection.execute(nights.update().where(nights.c.id == night).values(leaders=whole))
