"""A real Chromium, found on the PATH or named by HOOLIGAN_TEST_BROWSER."""

import os
import shutil
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect, sync_playwright

from bank.ops.opening import open_store
from bank.store.engine import sqlite_url
from tests.support.browsing import PHONE
from tests.support.club import Club
from tests.support.server import Server

# The first is the same engine without a browser around it, and is a third quicker.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def chromium():
    found = os.environ.get("HOOLIGAN_TEST_BROWSER") or next(
        filter(None, map(shutil.which, NAMES)), None
    )
    if not found:
        pytest.skip("no Chromium on the PATH, so the pages were not tried in a browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def device(chromium):
    """Opens a page on a device of its own. Any script error, broken content policy or request
    to another host fails the test."""
    contexts, faults = [], []

    def open_page(address, viewport=PHONE, **options):
        options.setdefault("reduced_motion", "reduce")
        context = chromium.new_context(base_url=address, viewport=viewport, **options)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "console", lambda said: "Content Security" in said.text and faults.append(said.text)
        )
        own = (address, "data:", "blob:", "file:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def hall(tmp_path):
    """A bank on the real clock, and the server that serves it."""
    url = sqlite_url(tmp_path / "hall")
    store = open_store(url)
    with Server(url) as server:
        yield Club(store, now=datetime.now(UTC)), server
    store.engine.dispose()
