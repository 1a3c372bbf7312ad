"""A real Chromium, found on the PATH or named by HOOLIGAN_TEST_BROWSER."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

# The first is the same engine without a browser around it, and is a third quicker.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find_chromium():
    return os.environ.get("HOOLIGAN_TEST_BROWSER") or next(
        filter(None, map(shutil.which, NAMES)), None
    )


@pytest.fixture(scope="session")
def chromium():
    if not (found := find_chromium()):
        pytest.skip("no Chromium on the PATH, so the pages were not tried in a browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=QUIET)
        yield browser
        browser.close()
