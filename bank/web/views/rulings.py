"""What the banker decided about a finished game, and why."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from sqlalchemy import Row, select

from bank.accounts import OVERSEERS, Person
from bank.accounts.merged_accounts import every_id_of, heir_of
from bank.games.records import read_records
from bank.games.state import GameState, SeatState
from bank.ledger import Entry, EntryKind, player_account
from bank.ledger.journal import Filter, read_page
from bank.ledger.kinds import Trait
from bank.store.models import Game, Hold, Seat, Status
from bank.web.auth import me
from bank.web.context import reading
from bank.web.forms.games import boxes
from bank.words import _, joined

_RULINGS = tuple(kind for kind in EntryKind if Trait.RULING in kind.traits)


class Ruling(NamedTuple):
    entry: Entry
    # Of a correction: a line for each sheet or payout that it changed.
    changes: list[str]
    # Of a declined win.
    seat: SeatState | None


def rulings(game: GameState) -> list[Ruling]:
    """Voids, declined wins and corrections, oldest first."""
    if not (game.status is Status.VOID or game.has_declined_win or game.uses_real_dice):
        return []
    lines = read_page(
        reading(), Filter(game=game.id, kind=_RULINGS), size=len(game.seats) + 50
    ).lines
    changed = {
        number: changes_between(game, before, after)
        for (_earlier, before), (number, after) in pairwise(
            read_records(reading(), game.id).items()
        )
    }
    return [
        Ruling(entry, changed.get(entry.number, []), _seat_named(game, entry))
        for entry in (line.entry for line in reversed(lines))
        if is_owed_the_reason(me(), entry)
    ]


def _seat_named(game: GameState, entry: Entry) -> SeatState | None:
    return (
        game.seat_of(heir_of(reading(), entry.data["player"])) if "player" in entry.data else None
    )


def is_on_statement_of(viewer: Person, entry: Entry) -> bool:
    return any(
        player_account(each) in dict(entry.legs) for each in every_id_of(reading(), viewer.id)
    )


def is_owed_the_reason(viewer: Person, entry: Entry) -> bool:
    """A ruling's reason is for the players whom it concerns, and for the overseers."""
    if entry.kind not in _RULINGS or viewer.role in OVERSEERS:
        return True
    return is_on_statement_of(viewer, entry)


def changes_between(game: GameState, before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    changes: dict[int, list[str]] = {}
    # By point, since a correction can change the order of the bank's frames.
    counted = {(frame["seat"], frame["point"]): frame["count"] for frame in before["frames"]}
    box_for = boxes(game.odds.rules)
    for frame in after["frames"]:
        label, scores = box_for[frame["point"]]
        old, new = scores[counted[frame["seat"], frame["point"]]], scores[frame["count"]]
        if old != new:
            # Translators: a corrected score. The box is H, or a number such as 4s.
            words = _("%(box)s scored %(old)s → %(new)s", box=label, old=old, new=new)
            changes.setdefault(frame["seat"], []).append(words)
    for was, seat in zip(before["seats"], after["seats"], strict=True):
        figures = {
            "total": _("total %(old)s → %(new)s", old=was["total"], new=seat["total"]),
            "payout": _("payout %(old)s → %(new)s", old=was["payout"], new=seat["payout"]),
        }
        for figure, words in figures.items():
            if was[figure] != seat[figure]:
                changes.setdefault(seat["seat"], []).append(words)
    return [
        joined([game.seats[seat - 1].name if seat else _("The bank"), joined(each, ", ")], ": ")
        for seat, each in changes.items()
    ]


def held_wins(account_id: int) -> Sequence[Row[int, int | None]]:
    # By way of the few held games, since the player's own seats grow without end.
    held = select(Game.id).where(Game.status == Status.HELD)
    query = select(Seat.game_id, Seat.payout).where(
        Seat.game_id.in_(held), Seat.account_id == account_id, Seat.hold == Hold.WAITING
    )
    return reading().execute(query.order_by(Seat.game_id)).all()
