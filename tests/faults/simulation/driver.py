"""The drivers' own connections and cursors, made to fail on demand beneath SQLAlchemy."""

import sqlite3
from dataclasses import dataclass
from enum import StrEnum
from functools import partial


class Moment(StrEnum):
    STATEMENT = "statement failed"
    COMMIT = "commit failed"
    REPLY = "reply lost"


@dataclass(frozen=True)
class Fault:
    moment: Moment
    # Counted from 1, for Moment.STATEMENT.
    statement: int = 0
    # PostgreSQL's connection drops; SQLite rolls back by itself, as it may on a full disk.
    is_severe: bool = False


class Saboteur:
    """Fails each connection that the engine makes from now on, once for each `arm`."""

    def __init__(self, engine):
        self.arm(None)
        connect = _connect_sqlite if engine.dialect.name == "sqlite" else _connect_postgresql
        engine.dispose()
        engine.dialect.connect = partial(connect, self)
        # SQLAlchemy's questions to its first connection are no part of any request.
        engine.connect().close()

    def arm(self, fault):
        self._fault, self.fired, self.statements = fault, None, 0

    def sparing(self, work):
        def spared():
            self._fault = None
            work()

        return spared

    def execute(self, connection, statement, run):
        if isinstance(statement, str) and statement.upper().rstrip("; \n").endswith("COMMIT"):
            return self.commit(connection, run)
        self.statements += 1
        if self._fault and self._fault.statement == self.statements:
            self._fire(connection)
        return run()

    def commit(self, connection, run):
        moment = self._fault.moment if self._fault else None
        if moment is Moment.COMMIT:
            self._fire(connection)
        result = run()
        if moment is Moment.REPLY:
            self._fire(connection)
        return result

    def _fire(self, connection):
        self.fired, self._fault = self._fault, None
        if self.fired.is_severe:
            connection.collapse()
        raise connection.trouble(f"simulated: {self.fired.moment}")


class _Cursor:
    def execute(self, statement, *arguments, **named):
        return self._through(super().execute, statement, *arguments, **named)

    def executemany(self, statement, *arguments, **named):
        return self._through(super().executemany, statement, *arguments, **named)

    def _through(self, method, statement, *arguments, **named):
        run = partial(method, statement, *arguments, **named)
        return self.connection.saboteur.execute(self.connection, statement, run)


class _Connection:
    def commit(self):
        return self.saboteur.commit(self, super().commit)


class _SqliteCursor(_Cursor, sqlite3.Cursor):
    pass


class _SqliteConnection(_Connection, sqlite3.Connection):
    trouble = sqlite3.OperationalError
    collapse = sqlite3.Connection.rollback

    def cursor(self):
        return super().cursor(_SqliteCursor)

    # The driver's shortcuts would make a plain cursor.
    def execute(self, *arguments):
        return self.cursor().execute(*arguments)

    def executemany(self, *arguments):
        return self.cursor().executemany(*arguments)


def _connect_sqlite(saboteur, *arguments, **named):
    connection = sqlite3.connect(*arguments, **named, factory=_SqliteConnection)
    connection.saboteur = saboteur
    return connection


def _connect_postgresql(saboteur, *arguments, **named):
    import psycopg  # An optional extra.

    class Cursor(_Cursor, named.pop("cursor_factory", psycopg.Cursor)):
        pass

    class Connection(_Connection, psycopg.Connection):
        trouble = psycopg.OperationalError
        collapse = psycopg.Connection.close

    connection = Connection.connect(*arguments, **named, cursor_factory=Cursor)
    connection.saboteur = saboteur
    return connection
