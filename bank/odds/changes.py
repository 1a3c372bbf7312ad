"""What differs between two sets of odds, in the words of the odds file."""

from dataclasses import asdict
from typing import NamedTuple

from bank.odds.model import Odds
from bank.rules.house_rules import RULES

_LABELS = {
    "approve_over": "Hold payouts above",
    "fee min": "Smallest fee",
    "fee max": "Largest fee",
    "bonus hooligan": "Bonus for H",
    "bonus five": "Bonus for five",
    "bank odds": "A win pays",
    **{f"rules {key}": rule.label for key, rule in RULES.items() if rule.most},
}


class Change(NamedTuple):
    what: str
    before: str
    after: str


def changes(before: Odds, after: Odds) -> list[Change]:
    old, new = _flat(before), _flat(after)
    return [
        Change(what, old.get(what, "none"), new.get(what, "none"))
        for what in old | new
        if old.get(what) != new.get(what)
    ]


def _flat(odds: Odds) -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in (odds.to_document() | {"rules": asdict(odds.rules)}).items():
        section = value if isinstance(value, dict) else {"": value}
        for inner, each in section.items():
            label = f"Total {inner}" if key == "pays" else (inner or key).replace("_", " ")
            words = ("yes" if each else "no") if isinstance(each, bool) else str(each)
            flat[_LABELS.get(f"{key} {inner}".strip(), label.capitalize())] = words
    return flat
