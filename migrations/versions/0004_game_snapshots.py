"""What lets a move read one seat and not all, a game's kind of dice, and stored prices."""

from hashlib import sha256
from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
DICE = sa.Enum("derived", "entered", name="dicekind", native_enum=False, length=20)
STARTED_SEATS = """
    SELECT game_id, seed, json_array_length(frames) FROM seats JOIN games ON games.id = game_id
    WHERE server_seed IS NOT NULL AND json_array_length(play_order) > 0 ORDER BY game_id, number
"""


def upgrade() -> None:
    op.add_column("games", sa.Column("dice", DICE, nullable=False, server_default="derived"))
    op.add_column("games", sa.Column("mix", sa.Text()))
    op.add_column("games", sa.Column("frames_played", WHOLE, nullable=False, server_default="0"))
    op.execute("UPDATE games SET dice = 'entered' WHERE server_seed IS NULL")
    _sum_up_seats(op.get_bind())
    # The bank fills this as it opens, since that takes the solver.
    op.create_table(
        "odds_prices",
        sa.Column("odds_id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("payouts", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["odds_id"], ["odds_versions.id"], name="fk_odds_prices_odds_id"),
        sa.PrimaryKeyConstraint("odds_id", name="pk_odds_prices"),
    )


def _sum_up_seats(connection: sa.Connection) -> None:
    games = []
    for game_id, rows in groupby(connection.exec_driver_sql(STARTED_SEATS), lambda row: row[0]):
        _, seeds, frames = zip(*rows, strict=True)
        mix = sha256(b"".join(sha256(seed.encode()).digest() for seed in seeds)).hexdigest()
        games.append({"id": game_id, "mix": mix, "frames": sum(frames)})
    if games:
        saving = "UPDATE games SET mix = :mix, frames_played = :frames WHERE id = :id"
        connection.execute(sa.text(saving), games)
