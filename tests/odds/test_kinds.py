"""A kind of game is one class and one template, and nothing else asks which kind it has."""

import re
from pathlib import Path

import pytest

from bank.odds import KINDS, Kind

ROOT = Path(__file__).parents[2]
NAMES = "|".join(Kind)
CLASSES = "|".join(each.__name__ for each in KINDS.values())
ASKING = re.compile(
    rf"""\bKind\.[A-Z]
    | (import|isinstance\(|case\ ).*\b({CLASSES})\b
    | (==|!=|\bin)\ [(\[]?["']({NAMES})["']
    | ["']({NAMES})["']:""",
    re.VERBOSE,
)


@pytest.mark.parametrize(
    "line",
    ["odds.kind is Kind.POT", "isinstance(terms, PayTable)", 'kind != "pot"', '{"pot": 1}[kind]'],
)
def test_asking_is_recognised(line):
    assert ASKING.search(line)


def test_nothing_outside_the_odds_package_asks():
    files = [*ROOT.glob("bank/**/*.py"), *ROOT.glob("templates/**/*.html")]
    asking = [
        f"{file.relative_to(ROOT)}: {found[0]}"
        for file in files
        if not file.is_relative_to(ROOT / "bank/odds")
        and (found := ASKING.search(file.read_text(encoding="utf-8")))
    ]
    assert files
    assert asking == []


@pytest.mark.parametrize("kind", Kind)
def test_every_kind_has_its_class_its_macros_and_its_place_in_the_lab(kind):
    assert KINDS[kind].kind is kind
    template = (ROOT / f"templates/kinds/{kind}.html").read_text(encoding="utf-8")
    macros = set(re.findall(r"{% macro (\w+)", template))
    assert macros >= {"table", "small_print", "standing", "fields"}
    assert f".only-for-{kind}" in (ROOT / "bank/web/static/theme.css").read_text(encoding="utf-8")
