"""The checker's page in Chromium, beside `hooligan verify`, on an export of 100,000 entries."""

import sys
import time

import psutil
from playwright.sync_api import sync_playwright

from tests.benchmarks.banks import ROOT, bank_of
from tests.benchmarks.commands import export, hooligan
from tests.benchmarks.measuring import Row, scaled
from tests.support.chromium import QUIET, find_chromium

ENTRIES = scaled(100_000)
MOST_MEGABYTES = 300
PAGE = ROOT / "bank/web/static/checker/check.html"


def check_in_the_page(chromium, journal):
    """Seconds from choosing the file to the verdict, and the most megabytes that the page's
    process held, sampled every 50 ms."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page()
        page.goto(PAGE.as_uri())
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        renderers = [
            psutil.Process(each["id"])
            for each in processes["processInfo"]
            if each["type"] == "renderer"
        ]
        verdict, peak, start = page.locator("[data-verdict]"), 0, time.perf_counter()
        page.set_input_files("input[type=file]", journal)
        while not verdict.count():
            peak = max(peak, *(each.memory_info().rss for each in renderers))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        assert verdict.get_attribute("data-verdict") == "sound", verdict.inner_text()
        browser.close()
    return seconds, peak / 1e6


def rows():
    if not (chromium := find_chromium()):
        sys.exit("This benchmark needs Chromium on the PATH.")
    with bank_of(ENTRIES) as url:
        yield from rows_for(chromium, export(url, "journal")[0])


def rows_for(chromium, journal):
    seconds, megabytes = check_in_the_page(chromium, journal)
    yield Row("the page, to hooligan verify", seconds, hooligan("verify", journal).seconds, "s", 1)
    yield Row("memory of the page's process, to the limit", megabytes, MOST_MEGABYTES, "MB", 1)
