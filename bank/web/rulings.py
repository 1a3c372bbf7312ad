"""What the banker decided about a finished game, and why."""

from itertools import pairwise
from typing import Any, NamedTuple

from bank.ledger import Entry, EntryKind
from bank.ledger.journal import Filter, read_page
from bank.store.models import Game, Status
from bank.tables.games import read_records
from bank.web.context import reading

Record = dict[str, Any]


class Ruling(NamedTuple):
    entry: Entry
    # Of a correction: a line for each sheet or payout that it changed.
    changes: list[str]


def rulings(game: Game) -> list[Ruling]:
    """Voids, declined wins and corrections, oldest first. The players are owed the reasons."""
    if not (game.status is Status.VOID or game.has_declined_win or game.is_scored):
        return []
    kinds = (EntryKind.VOID, EntryKind.DECLINE, EntryKind.CORRECTION)
    lines = read_page(reading(), Filter(game=game.id, kind=kinds), size=len(game.seats) + 50).lines
    changed = {
        number: changes_between(game, before, after)
        for (_, before), (number, after) in pairwise(read_records(reading(), game.id).items())
    }
    return [Ruling(line.entry, changed.get(line.entry.number, [])) for line in reversed(lines)]


def changes_between(game: Game, before: Record, after: Record) -> list[str]:
    changes: dict[int, list[str]] = {}
    for was, frame in zip(before["frames"], after["frames"], strict=True):
        if was != frame:
            changes.setdefault(frame["seat"], []).append(_recount(was, frame))
    for was, seat in zip(before["seats"], after["seats"], strict=True):
        for figure in ("total", "payout"):
            if was[figure] != seat[figure]:
                words = f"{figure} {was[figure]:,} → {seat[figure]:,}"
                changes.setdefault(seat["seat"], []).append(words)
    return [
        f"{game.seats[seat - 1].account.name if seat else 'The bank'}: {', '.join(words)}"
        for seat, words in changes.items()
    ]


def _recount(was: Record, frame: Record) -> str:
    if frame["point"] == "H":
        return "H missed → made" if frame["count"] else "H made → missed"
    return f"{frame['point']}s counted {was['count']} → {frame['count']}"
