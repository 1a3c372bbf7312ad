"""The desk can give a player more time for each frame."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column(
        "accounts",
        sa.Column("has_more_time", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
