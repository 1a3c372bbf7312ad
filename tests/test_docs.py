import doctest
import re
from pathlib import Path

import pytest

import bank

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_files_exist(page):
    text = page.read_text("utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text)]
    named = re.findall(r"`((?:bank|templates|tests|config|migrations)/[\w/.-]*)`", text)
    assert [str(path) for path in [*links, *map(ROOT.joinpath, named)] if not path.exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_python_examples_run():
    failed, attempted = doctest.testfile(str(ROOT / "docs/python.md"), False, encoding="utf-8")
    assert (failed, attempted > 10) == (0, True)


def test_the_python_page_lists_exactly_the_public_names():
    rows = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/python.md").read_text("utf-8"), re.M)
    assert sorted(rows) == sorted(bank.__all__)
