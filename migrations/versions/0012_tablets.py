"""The tablets that tables' walk-ins play on."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "tablets",
        sa.Column("table_id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("code_hash", sa.Text()),
        sa.Column("code_expires_at", sa.DateTime()),
        sa.Column("key_hash", sa.Text()),
        sa.Column("night", WHOLE),
        sa.Column("game_id", WHOLE),
        sa.Column("seat", WHOLE),
        sa.Column("frames", WHOLE),
        sa.ForeignKeyConstraint(["table_id"], ["tables.id"], name="fk_tablets_table_id"),
        sa.PrimaryKeyConstraint("table_id", name="pk_tablets"),
        sa.UniqueConstraint("code_hash", name="uq_tablets_code_hash"),
        sa.UniqueConstraint("key_hash", name="uq_tablets_key_hash"),
    )
