"""Every test that takes `url`, `store` or `club` runs on SQLite, and on PostgreSQL as well when
HOOLIGAN_TEST_POSTGRESQL names a server on which it may create databases. Tests of pages, the
API and commands keep to SQLite, unless marked `on_both_databases`."""

import gc
import os
from contextlib import ExitStack
from copy import copy
from functools import cache
from types import SimpleNamespace

import pytest
from hypothesis import settings

from bank.ops.startup import open_store
from tests.audit.night import play_a_night
from tests.support.chromium import chromium  # noqa: F401
from tests.support.club import START, Club
from tests.support.databases import DATABASES, keep_state_apart, new_database
from tests.support.templates import share_compiled_templates

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A developer's own bank must never be the one under test.
for name in ("HOOLIGAN_DATA", "HOOLIGAN_DATABASE_URL"):
    os.environ.pop(name, None)
keep_state_apart()
share_compiled_templates()


# Whatever drives a browser, starts real servers or installs something, and long random searches.
SLOW = (
    "tests/audit/test_tampering.py",
    "tests/browser/",
    "tests/checker/",
    "tests/faults/",
    "tests/test_installing.py",
    "tests/web/api/test_document.py",
    "tests/web/api/test_real_server.py",
    "tests/web/server/",
    "tests/windows/",
)


def pytest_itemcollected(item):
    if item.nodeid.startswith(SLOW):
        item.add_marker("slow")


def pytest_collection_finish():
    """What is imported by now lives for the whole run, so the collector need not walk it again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def new_banks(tmp_path_factory):
    """A bank of each kind, just opened. Copying one is far quicker than migrating another."""
    with ExitStack() as stack:
        folder = tmp_path_factory.mktemp("new-bank")
        urls = {kind: stack.enter_context(new_database(kind, folder)) for kind in DATABASES}
        for url in urls.values():
            open_store(url, START).engine.dispose()
        yield urls


@pytest.fixture(scope="session")
def played_bank(tmp_path_factory, new_banks):
    """Gives the bank of a kind after `play_a_night`, which takes far longer than copying it."""
    with ExitStack() as stack:

        @cache
        def played(kind):
            folder = tmp_path_factory.mktemp("played-bank")
            url = stack.enter_context(new_database(kind, folder, new_banks[kind]))
            club = Club(open_store(url, START))
            night = play_a_night(club)
            club.store.engine.dispose()
            return SimpleNamespace(url=url, club=club, night=night)

        yield played


@pytest.fixture
def night(club, database, played_bank):
    """In a test that takes this, `club` has already played the night."""
    return played_bank(database).night


@pytest.fixture(params=DATABASES)
def database(request):
    return request.param


@pytest.fixture
def url(request, database, tmp_path, new_banks, played_bank):
    """Of an empty database, unless the test also takes `store`."""
    like = new_banks[database] if "store" in request.fixturenames else None
    if "night" in request.fixturenames:
        like = played_bank(database).url
    with new_database(database, tmp_path / "data", like) as url:
        yield url


@pytest.fixture
def store(url):
    store = open_store(url, START)
    yield store
    store.engine.dispose()


@pytest.fixture
def club(request, store, database, played_bank):
    if "night" not in request.fixturenames:
        return Club(store)
    club = copy(played_bank(database).club)
    club.store, club.random = store, copy(club.random)
    return club
