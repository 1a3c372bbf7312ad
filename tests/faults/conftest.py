import pytest

from bank.store.engine import sqlite_url
from tests.faults.playing import live_club
from tests.faults.processes import Serving
from tests.support.databases import POSTGRESQL, new_database


@pytest.fixture
def postgresql_url(tmp_path):
    if not POSTGRESQL:
        pytest.skip("HOOLIGAN_TEST_POSTGRESQL names no PostgreSQL server.")
    with new_database("postgresql", tmp_path) as url:
        yield url


@pytest.fixture
def file_url(tmp_path):
    return sqlite_url(tmp_path / "data")


@pytest.fixture
def served(tmp_path, file_url):
    """A club on SQLite, and its server."""
    with live_club(file_url) as club, Serving(tmp_path, file_url) as server:
        yield club, server
        assert "Traceback" not in server.output
