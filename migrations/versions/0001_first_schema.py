"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
DISCRETION = sa.literal_column(
    """kind NOT IN ('opened', 'fee', 'leave', 'settlement')
    AND (kind NOT IN ('deposit', 'withdrawal') OR body LIKE '%"player":null%'
    OR body LIKE '%"method":"free"%' AND body NOT LIKE '{"actor":null%')""",
    sa.Boolean(),
)
# Each append-only table, and how a new row would collide with a stored one.
APPEND_ONLY = {
    "entries": "number = NEW.number OR reverses = NEW.reverses",
    "legs": "account = NEW.account AND entry = NEW.entry",
    "records": "entry = NEW.entry",
    "odds_versions": "id = NEW.id",
}


def upgrade() -> None:
    _create_tables()
    if op.get_bind().dialect.name == "sqlite":
        _guard_sqlite()
    else:
        _guard_postgresql()


def _guard_sqlite() -> None:
    for table, collides in APPEND_ONLY.items():
        refuse = f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        op.execute(f"CREATE TRIGGER {table}_no_update BEFORE UPDATE ON {table} {refuse}")
        op.execute(f"CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table} {refuse}")
        # REPLACE deletes the old row without firing the trigger above.
        op.execute(
            f"CREATE TRIGGER {table}_no_replace BEFORE INSERT ON {table} "
            f"WHEN EXISTS (SELECT 1 FROM {table} WHERE {collides}) {refuse}"
        )


def _guard_postgresql() -> None:
    op.execute(
        "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        "RAISE EXCEPTION USING MESSAGE = TG_TABLE_NAME || ' is append-only'; END $$"
    )
    for table in APPEND_ONLY:
        # For each statement, since TRUNCATE gets past row triggers.
        op.execute(
            f"CREATE TRIGGER {table}_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
        )


def _create_tables() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("search_key", sa.Text(), nullable=False),
        sa.Column("role", sa.String(20), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("is_erased", sa.Boolean(), nullable=False),
        sa.Column("code_hash", sa.Text(), nullable=True),
        sa.Column("code_expires_at", sa.DateTime(), nullable=True),
        sa.Column("loss_limit", WHOLE, nullable=True),
        sa.Column("next_loss_limit", WHOLE, nullable=True),
        sa.Column("next_loss_limit_at", sa.DateTime(), nullable=True),
        sa.Column("excluded_until", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_accounts"),
        sa.UniqueConstraint("name_key", name="uq_accounts_name_key"),
    )
    op.create_index("ix_accounts_role", "accounts", ["role"])
    op.create_table(
        "balances",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("chips", WHOLE, nullable=False),
        sa.CheckConstraint(
            "chips >= 0 OR account = 'cash'", name=op.f("ck_balances_not_overdrawn")
        ),
        sa.CheckConstraint("chips = CAST(chips AS BIGINT)", name=op.f("ck_balances_whole_chips")),
        sa.PrimaryKeyConstraint("account", name="pk_balances"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "bank",
        sa.Column("id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("cookie_key", sa.LargeBinary(), nullable=False),
        sa.Column("signing_key", sa.LargeBinary(), nullable=False),
        sa.CheckConstraint("id = 1", name=op.f("ck_bank_one_row")),
        sa.PrimaryKeyConstraint("id", name="pk_bank"),
    )
    op.create_table(
        "checks",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("heard_at", sa.DateTime(), nullable=False),
        sa.Column("percent_done", WHOLE, nullable=False),
        sa.Column("report", sa.JSON(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_checks"),
    )
    op.create_table(
        "entries",
        sa.Column("number", WHOLE, autoincrement=False, nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("game_id", WHOLE, nullable=True),
        sa.Column("table_id", WHOLE, nullable=True),
        sa.Column("reverses", WHOLE, nullable=True),
        sa.PrimaryKeyConstraint("number", name="pk_entries"),
        sa.UniqueConstraint("reverses", name="uq_entries_reverses"),
    )
    op.create_index("ix_entries_at_number", "entries", ["at", "number"])
    op.create_index(
        "ix_entries_discretion",
        "entries",
        ["number"],
        sqlite_where=DISCRETION,
        postgresql_where=DISCRETION,
    )
    op.create_index("ix_entries_game_id_number", "entries", ["game_id", "number"])
    op.create_index("ix_entries_kind_number", "entries", ["kind", "number"])
    op.create_index("ix_entries_table_id_number", "entries", ["table_id", "number"])
    op.create_table(
        "head",
        sa.Column("id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("number", WHOLE, nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.CheckConstraint("id = 1", name=op.f("ck_head_one_row")),
        sa.PrimaryKeyConstraint("id", name="pk_head"),
    )
    op.create_table(
        "idempotency_keys",
        sa.Column("account_id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("answer", sa.LargeBinary(), nullable=True),
        sa.Column("used_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("account_id", "key", name="pk_idempotency_keys"),
    )
    op.create_index("ix_idempotency_keys_used_at", "idempotency_keys", ["used_at"])
    op.create_table(
        "nights",
        sa.Column("id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("after_entry", WHOLE, nullable=False),
        sa.Column("closing_entry", WHOLE, nullable=True),
        sa.Column("began_at", sa.DateTime(), nullable=True),
        sa.Column("is_stopped", sa.Boolean(), nullable=False),
        sa.Column("games", WHOLE, nullable=False),
        sa.Column("fees", WHOLE, nullable=False),
        sa.Column("payouts", WHOLE, nullable=False),
        sa.Column("expected", sa.Double(), nullable=False),
        sa.Column("variance", sa.Double(), nullable=False),
        sa.Column("faces", sa.JSON(), nullable=False),
        sa.Column("leaders", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_nights"),
    )
    op.create_index("ix_nights_closing_entry", "nights", ["closing_entry"])
    op.create_table(
        "room",
        sa.Column("id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("is_paused", sa.Boolean(), nullable=False),
        sa.Column("clocks_since", sa.DateTime(), nullable=False),
        sa.Column("heartbeat", sa.DateTime(), nullable=False),
        sa.Column("version", WHOLE, nullable=False),
        sa.Column("pauses", WHOLE, nullable=False),
        sa.CheckConstraint("id = 1", name=op.f("ck_room_one_row")),
        sa.PrimaryKeyConstraint("id", name="pk_room"),
    )
    op.create_table(
        "sign_in_attempts",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_sign_in_attempts"),
    )
    op.create_index("ix_sign_in_attempts_at", "sign_in_attempts", ["at"])
    op.create_index("ix_sign_in_attempts_subject_at", "sign_in_attempts", ["subject", "at"])
    op.create_table(
        "desk_requests",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("account_id", WHOLE, nullable=False),
        sa.Column("is_buy_in", sa.Boolean(), nullable=False),
        sa.Column("amount", WHOLE, nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name="fk_desk_requests_account_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_desk_requests"),
        sa.UniqueConstraint("account_id", name="uq_desk_requests_account_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "legs",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("entry", WHOLE, nullable=False),
        sa.Column("amount", WHOLE, nullable=False),
        sa.Column("balance", WHOLE, nullable=False),
        sa.CheckConstraint("amount = CAST(amount AS BIGINT)", name=op.f("ck_legs_whole_chips")),
        sa.ForeignKeyConstraint(["entry"], ["entries.number"], name="fk_legs_entry"),
        sa.PrimaryKeyConstraint("account", "entry", name="pk_legs"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "logins",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("account_id", WHOLE, nullable=False),
        sa.Column("for_api", sa.Boolean(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_logins_account_id"),
        sa.PrimaryKeyConstraint("id", name="pk_logins"),
        sa.UniqueConstraint("token_hash", name="uq_logins_token_hash"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_logins_account_id", "logins", ["account_id"])
    op.create_table(
        "notes",
        sa.Column("entry", WHOLE, autoincrement=False, nullable=False),
        sa.Column("salt", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["entry"], ["entries.number"], name="fk_notes_entry"),
        sa.PrimaryKeyConstraint("entry", name="pk_notes"),
    )
    op.create_table(
        "odds_versions",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Column("published_at", sa.DateTime(), nullable=False),
        sa.Column("published_by", WHOLE, nullable=False),
        sa.Column("entry", WHOLE, nullable=False),
        sa.ForeignKeyConstraint(
            ["published_by"], ["accounts.id"], name="fk_odds_versions_published_by"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_odds_versions"),
    )
    op.create_table(
        "records",
        sa.Column("entry", WHOLE, autoincrement=False, nullable=False),
        sa.Column("game_id", WHOLE, nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["entry"], ["entries.number"], name="fk_records_entry"),
        sa.PrimaryKeyConstraint("entry", name="pk_records"),
    )
    op.create_index("ix_records_game_id", "records", ["game_id"])
    op.create_table(
        "tables",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("odds_id", WHOLE, nullable=False),
        sa.Column("seats", WHOLE, nullable=False),
        sa.Column("pace", sa.String(20), nullable=False),
        sa.Column("turn_seconds", WHOLE, nullable=True),
        sa.Column("is_scored", sa.Boolean(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("is_paused", sa.Boolean(), nullable=False),
        sa.Column("resumed_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["odds_id"], ["odds_versions.id"], name="fk_tables_odds_id"),
        sa.PrimaryKeyConstraint("id", name="pk_tables"),
    )
    op.create_index("ix_tables_is_open", "tables", ["is_open"])
    op.create_table(
        "tallies",
        sa.Column("odds_id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("fee", WHOLE, autoincrement=False, nullable=False),
        sa.Column("company", WHOLE, autoincrement=False, nullable=False),
        sa.Column("sheets", WHOLE, nullable=False),
        sa.Column("payouts", WHOLE, nullable=False),
        sa.ForeignKeyConstraint(["odds_id"], ["odds_versions.id"], name="fk_tallies_odds_id"),
        sa.PrimaryKeyConstraint("odds_id", "fee", "company", name="pk_tallies"),
    )
    op.create_table(
        "games",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("table_id", WHOLE, nullable=False),
        sa.Column("odds_id", WHOLE, nullable=False),
        sa.Column("status", sa.String(20), nullable=False),
        sa.Column("offered_to", WHOLE, nullable=True),
        sa.Column("server_seed", sa.LargeBinary(), nullable=True),
        sa.Column("play_order", sa.JSON(), nullable=False),
        sa.Column("version", WHOLE, nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("ended_at", sa.DateTime(), nullable=True),
        sa.Column("deadline", sa.DateTime(), nullable=True),
        sa.Column("bank_frames", sa.JSON(), nullable=False),
        sa.Column("scored", sa.JSON(), nullable=False),
        sa.Column("rematch_by", WHOLE, nullable=True),
        sa.ForeignKeyConstraint(["odds_id"], ["odds_versions.id"], name="fk_games_odds_id"),
        sa.ForeignKeyConstraint(["offered_to"], ["accounts.id"], name="fk_games_offered_to"),
        sa.ForeignKeyConstraint(["rematch_by"], ["accounts.id"], name="fk_games_rematch_by"),
        sa.ForeignKeyConstraint(["table_id"], ["tables.id"], name="fk_games_table_id"),
        sa.PrimaryKeyConstraint("id", name="pk_games"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_games_deadline", "games", ["deadline"])
    op.create_index(
        "ix_games_status_table_id_offered_to", "games", ["status", "table_id", "offered_to"]
    )
    op.create_table(
        "seats",
        sa.Column("game_id", WHOLE, nullable=False),
        sa.Column("account_id", WHOLE, nullable=False),
        sa.Column("number", WHOLE, nullable=False),
        sa.Column("fee", WHOLE, nullable=False),
        sa.Column("seed", sa.Text(), nullable=True),
        sa.Column("seed_by_server", sa.Boolean(), nullable=False),
        sa.Column("entered_at", sa.DateTime(), nullable=False),
        sa.Column("moves", sa.JSON(), nullable=False),
        sa.Column("frames", sa.JSON(), nullable=False),
        sa.Column("deadline", sa.DateTime(), nullable=True),
        sa.Column("on_autopilot", sa.Boolean(), nullable=False),
        sa.Column("total", WHOLE, nullable=True),
        sa.Column("payout", WHOLE, nullable=True),
        sa.Column("hold", sa.String(20), nullable=True),
        sa.Column("night", WHOLE, nullable=True),
        sa.Column("won", WHOLE, nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_seats_account_id"),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_seats_game_id"),
        sa.PrimaryKeyConstraint("game_id", "account_id", name="pk_seats"),
    )
    op.create_index("ix_seats_account_id_entered_at", "seats", ["account_id", "entered_at"])
    op.create_index("ix_seats_account_id_game_id", "seats", ["account_id", "game_id"])
    op.create_index("ix_seats_account_id_payout", "seats", ["account_id", "payout"])
    op.create_index("ix_seats_night_total", "seats", ["night", "total"])
    op.create_index("ix_seats_night_won", "seats", ["night", "won"])
