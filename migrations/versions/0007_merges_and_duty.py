"""Former names, merged accounts, and players on desk duty."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    for table, flag in (("accounts", "on_duty"), ("logins", "at_desk")):
        op.add_column(
            table, sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("accounts", sa.Column("merged_into", WHOLE))
    op.create_index("ix_accounts_merged_into", "accounts", ["merged_into"])
    op.create_table(
        "former_names",
        sa.Column("account_id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_former_names_account_id"),
        sa.PrimaryKeyConstraint("account_id", "name_key", name="pk_former_names"),
    )
    op.create_index("ix_former_names_name_key", "former_names", ["name_key"])
