"""Odds from a record or a journal, where each thing has the one spelling that any checker knows."""

import re
from collections.abc import Iterator
from typing import Any

from bank.odds.kinds.terms import Kind
from bank.odds.model import Odds
from bank.odds.reading.document import odds_from_document
from bank.odds.reading.key_lines import KeyLines, KeyPath
from bank.odds.wording import excerpt
from bank.rules.dice import OTHER_STRAIGHTS

_WHOLE = "(0|[1-9][0-9]{0,17})"
_TOTALS = rf"{_WHOLE}(-{_WHOLE}|\+)?"
_ODDS = f"lose|push|evens|{_WHOLE} (to|for) {_WHOLE}"
_PRIZE = f"{_ODDS}|{_WHOLE} chips?"
_SHARE = rf"{_WHOLE}(\.[0-9]{{1,6}})?%"
_SETTINGS = {
    ("jackpot", "total"): _TOTALS,
    ("bank", "odds"): _ODDS,
    ("bank", "ties"): "lose|push|win",
    ("bonus", "hooligan"): _SHARE,
    ("bonus", "five"): _SHARE,
    ("pot", "rake"): _SHARE,
    ("pot", "wins"): "highest|lowest",
}


def stored_odds(document: dict[str, Any]) -> Odds:
    """Raises only BadOdds."""
    odds = odds_from_document(document)
    for path, typed, spelling in _spellings(document):
        if not (isinstance(typed, str) and re.fullmatch(spelling, typed)):
            raise KeyLines().refuse(path, f"Stored odds never say '{excerpt(str(typed))}'.")
    return odds


def _spellings(document: dict[str, Any]) -> Iterator[tuple[KeyPath, object, str]]:
    yield ("kind",), document["kind"], "|".join(Kind)
    for hand in document.get("rules", {}).get("extra_straights", ()):
        yield ("rules", "extra_straights"), hand, "|".join(OTHER_STRAIGHTS)
    for totals, prize in (document.get("pays") or {}).items():
        yield ("pays", totals), totals, _TOTALS
        yield ("pays", totals), prize, _PRIZE
    for (section, key), spelling in _SETTINGS.items():
        if key in (document.get(section) or {}):
            yield (section, key), document[section][key], spelling
