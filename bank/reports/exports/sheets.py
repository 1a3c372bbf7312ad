"""Each player's finished games, for the spreadsheet."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.games.storing import stored_sheet
from bank.rules.point import POINTS
from bank.store.models import OddsVersion
from bank.store.raw_tables import RawTables

SHEET_COLUMNS = (
    *("player", "ones", "twos", "threes", "fours", "fives", "sixes", "hooligan", "total"),
    *("fee", "payout"),
)
_SEATS = """
    SELECT e.number, g.odds_id, s.account_id, CAST(s.frames AS TEXT), s.total, s.fee, s.won
    FROM entries e JOIN games g ON g.id = e.game_id JOIN seats s ON s.game_id = g.id
    WHERE e.kind = 'settlement' AND e.number BETWEEN {first:d} AND {last:d}
    ORDER BY e.number, s.number
"""


class PlayedSheet(NamedTuple):
    player: int
    # What stands under the columns after `player`.
    figures: tuple[int | None, ...]


def sheets_between(
    session: Session, tables: RawTables, first: int, last: int
) -> Iterator[tuple[int, list[PlayedSheet]]]:
    """In order, each settlement's number and its sheets as they stand after any ruling."""
    rules = {version.id: version.odds.rules for version in session.scalars(select(OddsVersion))}
    rows = tables.rows(_SEATS.format(first=first, last=last))
    for number, seats in groupby(rows, itemgetter(0)):
        sheets = []
        for _, odds_id, player, frames, total, fee, won in seats:
            scores = map(stored_sheet(rules[odds_id], frames).score_of, POINTS)
            sheets.append(PlayedSheet(player, (*scores, total, fee, fee + won)))
        yield number, sheets
