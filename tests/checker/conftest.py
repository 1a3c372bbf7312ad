"""One page that holds the checker's scripts, for every test here to ask."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "bank/web/static/checker"
SCRIPTS = """
    unreadable hashes shape dice rules prizes spellings odds play record
    decimals findings fields tally books money-entries people-entries game-entries entries
    booked-records
    journal-lines journal receipts
"""


@pytest.fixture(scope="session")
def checker(chromium):
    page = chromium.new_page()
    for name in SCRIPTS.split():
        page.add_script_tag(path=FOLDER / f"{name}.js")
    yield page
    page.close()
