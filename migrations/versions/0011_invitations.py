"""Tables for invited players, finals, and games among friends."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column(
        "tables",
        sa.Column("is_by_invitation", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column("tables", sa.Column("final_of", WHOLE))
    op.add_column("games", sa.Column("invite_code", sa.Text()))
    op.create_table(
        "invitations",
        sa.Column("table_id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("account_id", WHOLE, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["table_id"], ["tables.id"], name="fk_invitations_table_id"),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_invitations_account_id"),
        sa.PrimaryKeyConstraint("table_id", "account_id", name="pk_invitations"),
    )
    op.create_table(
        "guests",
        sa.Column("game_id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("account_id", WHOLE, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name="fk_guests_game_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_guests_account_id"),
        sa.PrimaryKeyConstraint("game_id", "account_id", name="pk_guests"),
    )
    op.create_index("ix_guests_account_id", "guests", ["account_id"])
