"""Which column of a pay table holds what: from its header, or else from its first band."""

import re
from dataclasses import dataclass

from bank.cells import Row
from bank.odds.reading.spelling import plain
from bank.odds.wording import excerpt
from bank.refusals import BadOdds

_TOTAL_WORDS = ("total", "totals", "score", "scores", "points", "band", "bands", "range", "sum")
_WORDS = {
    "total": _TOTAL_WORDS,
    "from": ("from", "low", "lowest", "min", "minimum"),
    "to": ("to", "high", "highest", "max", "maximum"),
    "odds": ("odds", "pays", "pay", "payout", "payouts", "payoff", "price", "prize"),
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words}
_ASIDE = re.compile(r"\([^()]*\)")
LAYOUTS = "'total, odds' or 'from, to, odds'"


@dataclass(frozen=True)
class Columns:
    """`totals` is one column, or two for from and to. `known` also has those we pass over."""

    totals: tuple[int, ...]
    odds: int
    known: frozenset[int]


def is_header(row: Row) -> bool:
    roles = {_role(cell) for cell in row.cells} - {None}
    return "odds" in roles and len(roles) > 1


def columns_named(header: Row) -> Columns:
    roles = [_role(cell) for cell in header.cells]
    found = sorted(role for role in roles if role)
    paying = [cell for cell, role in zip(header.cells, roles, strict=True) if role == "odds"]
    if len(paying) > 1:
        raise BadOdds(
            f"Line {header.line}: either '{excerpt(paying[0])}' or '{excerpt(paying[1])}' could be "
            f"what is paid. Delete the other, so that the columns are {LAYOUTS}, each once."
        )
    if found not in (["odds", "total"], ["from", "odds", "to"]):
        raise BadOdds(
            f"Line {header.line}: the columns must be {LAYOUTS}, each once. "
            f"These read as '{', '.join(role for role in roles[:10] if role)}'."
        )
    totals = tuple(roles.index(role) for role in ("total", "from", "to") if role in roles)
    return Columns(totals, roles.index("odds"), frozenset(_filled(header)))


def columns_of(bands: list[Row]) -> Columns:
    """With no header, the odds come last. The narrowest row decides, so a stray cell shows."""
    first = min(_filled(row)[0] for row in bands)
    last = max(first + 1, min(_filled(row)[-1] for row in bands))
    if last - first > 2:
        raise BadOdds(
            f"Line {bands[0].line} has too many cells to tell which is which. "
            f"Put a header above it: {LAYOUTS}."
        )
    return Columns(tuple(range(first, last)), last, frozenset(range(first, last + 1)))


def _filled(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if cell]


def _role(cell: str) -> str | None:
    words = re.findall(r"[^\W_]+", _ASIDE.sub("", plain(cell)))
    # "Total score" and "from total" are named by what is left.
    telling = [word for word in words if word not in _TOTAL_WORDS] or words[:1]
    return _ROLES.get(telling[0]) if len(telling) == 1 else None
