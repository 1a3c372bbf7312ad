"""CSV: a row for each leg, for each player's game, or for each place in a season."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import BinaryIO, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.games.storing import stored_sheet
from bank.ledger.journal import head, last_before
from bank.ledger.names import jackpot_account, owner_of
from bank.reports.exports.journal import entries_between, names_of_people
from bank.rules.point import POINTS
from bank.seasons.standings import average_decimals, ranked, unranked
from bank.store.models import OddsVersion, Season, Table
from bank.store.raw_tables import RawTables
from bank.store.settings import read_settings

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


_COLUMNS = ("entry", "time", "zone", "kind", "account", "name", "amount")
_MORE_COLUMNS = ("method", "game", "table", "odds", "reverses", "by", "note", "detail")
_NO_SHEET = (None,) * len(SHEET_COLUMNS)
# What an entry says that has no column of its own.
_OF_THE_BOX = ("last_counted", "opening_float", "expected", "counted", "over")
_OF_PEOPLE = ("role", "into", "on")
_DETAILS = (
    *_OF_PEOPLE,
    "best_return",
    "was",
    "corrects",
    "chips",
    "chip_value",
    "purpose",
    "amount",
    "currency",
    "night",
    *_OF_THE_BOX,
)
# What a spreadsheet would take for a truth value or a date, though it begins with a letter.
_CONVERTED = re.compile(
    r"(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE
)
# Where the list separator is a semicolon, a spreadsheet starts a new cell in mid-text.
_FORMULA_WITHIN = re.compile(r"([;\t\r\n][\s\"]*)(?=[=+\-@])")


def write_csv(
    session: Session, output: BinaryIO, since: datetime | None, until: datetime | None
) -> None:
    zone = read_settings(session).zone
    people = {number: as_text(name) for number, name in names_of_people(session).items()}
    named = session.execute(select(Table.id, Table.name)).all()
    places = {row.id: as_text(row.name) for row in named}
    jackpots = {jackpot_account(row.id): as_text(f"Jackpot at {row.name}") for row in named}
    first = last_before(session, since) + 1 if since else 1
    last = last_before(session, until) if until else head(session)[0]
    # Without the byte-order mark, Excel does not read the file as UTF-8.
    write_row = csv.writer(codecs.getwriter("utf-8-sig")(output)).writerow
    write_row(_COLUMNS + _MORE_COLUMNS + SHEET_COLUMNS)
    with RawTables(session) as tables:
        games = sheets_between(session, tables, first, last)
        settled_in, sheets = next(games, (None, []))
        for entry in entries_between(tables, first, last):
            at, about = entry.dated.astimezone(zone), entry.data.get
            when = entry.number, f"{at:%Y-%m-%d %H:%M:%S}", f"UTC{at:%z}"
            place = places.get(about("table"))
            where = about("method"), about("game"), place, about("odds"), about("reverses")
            detail = " ".join(f"{name}={about(name)}" for name in _DETAILS if name in entry.data)
            why = people.get(entry.actor), as_text(entry.note or ""), as_text(detail)
            for account, amount in entry.legs:
                whose = jackpots.get(account) or people.get(owner_of(account))
                write_row((*when, entry.kind, account, whose, amount, *where, *why, *_NO_SHEET))
            if not entry.legs:
                whose = people.get(about("account"))
                write_row((*when, entry.kind, None, whose, None, *where, *why, *_NO_SHEET))
            if entry.number == settled_in:
                # With no account and no amount, these change no sum of the legs.
                for player, figures in sheets:
                    who = "sheet", None, people[player], None
                    write_row((*when, *who, *where, None, None, None, player, *figures))
                settled_in, sheets = next(games, (None, []))


def as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from reading text as a formula, a number or a date."""
    text = _FORMULA_WITHIN.sub(r"\1'", text)
    is_plain = not text or (text[0].isalpha() and not _CONVERTED.match(text))
    return text if is_plain else f"'{text}"


def standings_csv(session: Session, season: Season) -> bytes:
    """Those who are short of games come last, with no place and no score."""
    output = io.StringIO()
    write_row = csv.writer(output).writerow
    write_row(("place", "account", "name", "games", "best", "average", "score"))
    decimals = average_decimals(session, season, fewest=3)
    for each in ranked(session, season) + unranked(session, season):
        figures = (figure and round(figure, decimals) for figure in (each.average, each.score))
        write_row((each.place, each.account, as_text(each.name), each.games, each.best, *figures))
    return output.getvalue().encode("utf-8-sig")
