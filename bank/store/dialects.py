"""The few statements that SQLite and PostgreSQL spell differently."""

from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from bank.store.models import Base


def upsert(session: Session, model: type[Base]) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that can take an ON CONFLICT clause."""
    table = Base.metadata.tables[model.__tablename__]
    if session.get_bind().dialect.name == "sqlite":
        return sqlite.insert(table)
    return postgresql.insert(table)
