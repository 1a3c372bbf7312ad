"""The few statements that SQLite and PostgreSQL spell differently."""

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
