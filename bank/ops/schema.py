"""Which revision a database is at, and moving it on. Only Alembic ever makes the schema."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from bank.refusals import UnusableDatabase
from bank.store.resources import resource_folder

# Any number will do, so long as every host uses the same one.
_SCHEMA_LOCK = 0x486F6F6C


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(resource_folder("migrations")).replace("%", "%%"))
    return config


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def is_current(connection: Connection) -> bool:
    scripts, revision = (
        ScriptDirectory.from_config(alembic_config(connection)),
        revision_of(connection),
    )
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise UnusableDatabase(
            f"This database was made by a newer Hooligan Bank (schema {revision}). "
            "It has not been touched; upgrade the program to open it."
        )
    return revision == scripts.get_current_head()


def lock_schema(connection: Connection) -> None:
    """Hosts that start together queue here. On SQLite, writing is already one at a time."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.execute(select(func.pg_advisory_xact_lock(_SCHEMA_LOCK)))


def upgrade(connection: Connection, revision: str = "head") -> None:
    command.upgrade(alembic_config(connection), revision)
