"""Every test that takes `url`, `store` or `club` runs on SQLite, and on PostgreSQL as well when
HOOLIGAN_TEST_POSTGRESQL names a server on which it may create databases."""

import os

import pytest
from hypothesis import settings

from bank.ops.opening import open_store
from tests.support.club import START, Club
from tests.support.databases import DATABASES, new_database

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A developer's own bank must never be the one under test.
for name in ("HOOLIGAN_DATA", "HOOLIGAN_DATABASE_URL"):
    os.environ.pop(name, None)


@pytest.fixture(params=DATABASES)
def url(request, tmp_path):
    with new_database(request.param, tmp_path / "data") as url:
        yield url


@pytest.fixture
def store(url):
    store = open_store(url, START)
    yield store
    store.engine.dispose()


@pytest.fixture
def club(store):
    return Club(store)
