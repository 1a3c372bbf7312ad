"""Each table's jackpot in a period: how it stood at the end, and who won it."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.games.records import read_records
from bank.ledger import Entry, EntryKind, held_account, jackpot_account
from bank.ledger.journal import head, read_line
from bank.odds import Odds
from bank.reports.balances import balance_after
from bank.reports.standings import BigWin
from bank.store.models import Account, Game, JournalEntry, Seat, Table
from bank.tables.jackpots import TableJackpot, jackpots_on_offer
from bank.tables.managing import list_tables
from bank.tables.publishing import get_version


class Win(NamedTuple):
    game: int
    player: int
    # Their share of the jackpot alone. 0 if a correction took it away.
    chips: int
    # What an earlier period reported, which has since been corrected.
    was: int
    is_held: bool
    is_declined: bool


class JackpotReport(NamedTuple):
    table: str
    jackpot: TableJackpot
    wins: list[Win]


def bears_on_a_win(entry: Entry) -> bool:
    if entry.kind is EntryKind.CORRECTION:
        return "jackpot_winners" in entry.data
    return entry.kind is EntryKind.DECLINE or bool(entry.data.get("jackpot_winners"))


def report_jackpots(
    session: Session, entries: Sequence[Entry], after: int, through: int
) -> list[JackpotReport]:
    """`entries` are those of the period that bear on a win. A table is left out if its jackpot
    is empty and nothing happened there."""
    tables = sorted(list_tables(session, only_open=False), key=lambda table: table.id)
    if through == head(session)[0]:
        jackpots = jackpots_on_offer(session, tables)
    else:
        jackpots = {table.id: _jackpot_after(session, table, through) for table in tables}
    reports = []
    for table in tables:
        here = [entry for entry in entries if entry.data["table"] == table.id]
        jackpot, wins = jackpots[table.id], list(_wins(session, here, after, through))
        its_entries = select(JournalEntry.number).where(
            JournalEntry.table_id == table.id, JournalEntry.number.between(after + 1, through)
        )
        is_in_play = jackpot.prize is not None and session.scalar(its_entries.limit(1))
        if wins or jackpot.grown or is_in_play:
            reports.append(JackpotReport(table.name, jackpot, wins))
    return reports


def _jackpot_after(session: Session, table: Table, number: int) -> TableJackpot:
    grown = balance_after(session, jackpot_account(table.id), number)
    pricings = select(JournalEntry.number).where(
        JournalEntry.kind == EntryKind.TABLE, JournalEntry.number <= number
    )
    latest = pricings.where(JournalEntry.table_id == table.id).order_by(JournalEntry.number.desc())
    if (priced := session.scalar(latest.limit(1))) is None:
        return TableJackpot(None, grown)
    version = get_version(session, read_line(session, priced).entry.data["odds"])
    return TableJackpot.under(version.odds, grown)


def _wins(session: Session, entries: Sequence[Entry], after: int, through: int) -> Iterator[Win]:
    rulings = [entry.data for entry in entries if entry.kind is EntryKind.DECLINE]
    declined = {(data["game"], data["player"]) for data in rulings}
    games = {entry.data["game"]: entry.data["odds"] for entry in entries if "odds" in entry.data}
    for game, odds_id in games.items():
        odds, records = get_version(session, odds_id).odds, read_records(session, game)
        before, now = _shares(odds, records, after), _shares(odds, records, through)
        for player, chips in now.items():
            if chips != (was := before.get(player, 0)):
                is_held = balance_after(session, held_account(game, player), through) > 0
                yield Win(game, player, chips, was, is_held, (game, player) in declined)


def _shares(odds: Odds, records: dict[int, dict[str, Any]], number: int) -> dict[int, int]:
    """By player, as the game's record stood just after this entry."""
    written = [record for entry, record in records.items() if entry <= number]
    if not written or (jackpot := odds.terms.jackpot) is None:
        return {}
    seats = written[-1]["seats"]
    shares, _ = jackpot.share_out(written[-1]["jackpot_held"], [row["total"] for row in seats])
    return {row["account"]: share for row, share in zip(seats, shares, strict=True)}


def jackpot_win_since(
    session: Session, night: int, since: datetime, until: datetime
) -> BigWin | None:
    """The latest, under every winner's name. `won` is what they won together.
    One that waits for the banker may yet be declined, so it does not count."""
    query = (
        select(Game.id, Game.odds_id, Game.ended_at, Account.name, Seat.total, Seat.won)
        .select_from(Seat)
        .join(Account)
        .join(Game, Game.id == Seat.game_id)
        .where(Seat.night == night, Seat.won > 0, Seat.stands())
        .where(Game.ended_at > since, Game.ended_at <= until)
        .order_by(Game.ended_at.desc(), Game.id.desc(), Seat.total.desc())
    )
    rows = session.execute(query).all()
    # By each game's own odds, since its table may have been re-priced or closed meanwhile.
    odds = {each: get_version(session, each).odds for each in {row.odds_id for row in rows}}
    wins = [
        row
        for row in rows
        if (jackpot := odds[row.odds_id].terms.jackpot) and jackpot.covers(row.total)
    ]
    if not wins:
        return None
    first = wins[0]
    together = [row for row in wins if row.id == first.id]
    names = " & ".join(row.name for row in together)
    total = first.total if len(together) == 1 else None
    return BigWin(first.id, names, total, sum(row.won for row in together), first.ended_at)
