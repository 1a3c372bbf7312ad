import doctest
import re
from pathlib import Path

import pytest

import bank

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ABOUT_THE_PROJECT = [ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]


@pytest.mark.parametrize("page", [*PAGES, *ABOUT_THE_PROJECT], ids=lambda page: page.name)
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
    assert (failed, attempted > 15) == (0, True)


def test_the_python_page_lists_exactly_the_public_names():
    rows = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/python.md").read_text("utf-8"), re.M)
    assert sorted(rows) == sorted(bank.__all__)


def test_every_member_that_the_python_page_lists_exists():
    odds = bank.read_odds("75+,evens")
    play = bank.Play.start(odds.rules)
    examples = {
        "Dice": bank.Dice.of(1),
        "HouseRules": odds.rules,
        "Sheet": play.sheet,
        "Frame": play.frame,
        "Play": play,
        "Odds": odds,
        "price": bank.price(odds),
        "advise": bank.advise(odds, play.frame.throw(bank.Dice.of(1, 2, 3, 4, 4)))[0],
        "Refusal": bank.Refusal("No."),
    }
    page = (ROOT / "docs/python.md").read_text("utf-8")
    listed = [
        (name, member)
        for name, members in re.findall(r"^\| `(\w+)` \|[^|]*\|([^|]*)\|", page, re.M)
        for member in re.findall(r"`(?:\w+\.)?(\w+)[^`]*`", members)
    ]
    assert {name for name, _ in listed} == examples.keys()
    assert [(name, member) for name, member in listed if not hasattr(examples[name], member)] == []


def test_the_way_of_a_fee_names_functions_that_exist():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    steps = re.findall(r"`(\w+)` in `(bank/[\w/]+\.py)`", page)
    assert len(steps) >= 4
    for name, path in steps:
        assert re.search(rf"(def|class) {name}\b", (ROOT / path).read_text("utf-8")), name
