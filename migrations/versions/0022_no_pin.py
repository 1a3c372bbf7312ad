"""A player may come in with no PIN."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.add_column(
        "accounts",
        sa.Column("came_without_pin", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
