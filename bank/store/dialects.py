"""The few statements that SQLite and PostgreSQL spell differently."""

from sqlalchemy import text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from bank.store.models import Base


def dialect_of(session: Session) -> str:
    return session.get_bind().dialect.name


def upsert(dialect: str, model: type[Base]) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that can take an ON CONFLICT clause."""
    table = Base.metadata.tables[model.__tablename__]
    if dialect == "sqlite":
        return sqlite.insert(table)
    return postgresql.insert(table)


def last_id_given(session: Session, model: type[Base]) -> int:
    """Even if its row has since been deleted. On SQLite the table must be AUTOINCREMENT."""
    query = (
        "SELECT seq FROM sqlite_sequence WHERE name = :name"
        if dialect_of(session) == "sqlite"
        else "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))"
    )
    return session.scalar(text(query), {"name": model.__tablename__}) or 0
