"""Copying a whole bank from one database to another, of either kind."""

from sqlalchemy import Connection, MetaData, Table, func, inspect, select, text

from bank.ops import schema

_BATCH = 1000


def copy_bank(source: Connection, target: Connection) -> None:
    """The target must be empty. The tables are read from the database and not from the models,
    since a backup before a migration is of an older schema."""
    schema.upgrade(target, str(schema.revision_of(source)))
    names, written = set(inspect(source).get_table_names()) - {"alembic_version"}, MetaData()
    written.reflect(target, only=lambda name, _: name in names)
    for table in written.sorted_tables:
        original = Table(table.name, MetaData(), autoload_with=source, resolve_fks=False)
        rows = source.execute(select(original).execution_options(yield_per=_BATCH))
        for batch in rows.mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in batch])
        if target.dialect.name == "postgresql" and "id" in table.c:
            _continue_numbering(source, target, table)


def _continue_numbering(source: Connection, target: Connection, table: Table) -> None:
    last = target.scalar(select(func.max(table.c.id))) or 0
    if source.dialect.name == "sqlite":
        # The numbers of deleted rows must not be used again.
        used = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        last = max(last, source.scalar(used, {"name": table.name}) or 0)
    sequence = func.pg_get_serial_sequence(table.name, "id")
    target.execute(select(func.setval(sequence, last + 1, False)))
