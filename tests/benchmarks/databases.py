"""Throw-away databases to measure on."""

import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import create_engine

from bank.store.engine import postgresql_url, sqlite_url
from tests.support.databases import POSTGRESQL

SCRIPT = Path(__file__).parents[2] / ".ci" / "postgresql"


@contextmanager
def new_sqlite():
    with tempfile.TemporaryDirectory() as folder:
        yield sqlite_url(Path(folder))


@contextmanager
def postgresql_server():
    """The one named by HOOLIGAN_TEST_POSTGRESQL, or else one started for the purpose."""
    if POSTGRESQL:
        yield postgresql_url(POSTGRESQL)
        return
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([SCRIPT, "start", folder, port], check=True)
        try:
            yield postgresql_url(f"postgresql://postgres@127.0.0.1:{port}/postgres")
        finally:
            subprocess.run([SCRIPT, "stop", folder, port], check=True)


@contextmanager
def new_postgresql(server):
    engine = create_engine(server, isolation_level="AUTOCOMMIT")
    name = f"hooligan_bench_{uuid.uuid4().hex}"
    with engine.connect() as connection:
        run = connection.exec_driver_sql
        assert run("SHOW fsync").scalar() == "on", "This PostgreSQL does not write to disk."
        run(f"CREATE DATABASE {name}")
        try:
            run(f"ALTER DATABASE {name} SET synchronous_commit = on")
            yield server.set(database=name)
        finally:
            run(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()
