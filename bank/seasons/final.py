"""A season's final: one pot for its leaders, with a prize from the house."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.membership import can_hold_chips
from bank.odds.finals import winner_takes_all
from bank.refusals import BadSeason, FinalOpen, FinalPlayed
from bank.seasons.calendar import get_season
from bank.seasons.standings import SeasonStanding, ranked
from bank.store.models import Season, Table
from bank.tables.invitations import final_game_id
from bank.tables.managing import LONGEST_TABLE_NAME, MOST_SEATS, TablePlan, open_table
from bank.tables.publishing import publish


@dataclass(frozen=True)
class FinalPlan:
    players: int = 4
    prize: int = 100
    fee: int = 10


def final_table(session: Session, season_id: int) -> Table | None:
    """One that was closed before it was played does not count."""
    tables = session.scalars(select(Table).where(Table.final_of == season_id))
    return next((each for each in tables if each.is_open or final_game_id(session, each.id)), None)


def finalists(session: Session, season: Season, count: int) -> list[SeasonStanding]:
    """A tie for the last seat lets them all in. Anyone who has left makes way for the next."""
    chosen: list[SeasonStanding] = []
    for standing in ranked(session, season, MOST_SEATS):
        if len(chosen) >= count and standing.place != chosen[-1].place:
            break
        if not standing.has_left and can_hold_chips(session, standing.account):
            chosen.append(standing)
    return chosen


def open_final(
    session: Session, season_id: int, plan: FinalPlan, actor: Person, now: datetime
) -> Table:
    actor.require(Role.BANKER)
    ledger.lock(session, now)
    season = get_season(session, season_id)
    if earlier := final_table(session, season_id):
        if final_game_id(session, earlier.id):
            raise FinalPlayed("A final is played only once.")
        raise FinalOpen("This final is already open. Close its table to open it afresh.")
    invited = [each.account for each in finalists(session, season, plan.players)]
    name = f"Final: {season.name}"[:LONGEST_TABLE_NAME].rstrip()
    odds = winner_takes_all(name, plan.fee, plan.prize)
    if len(invited) < odds.terms.fewest_players:
        raise BadSeason("A final needs two players who have a place in the standings.")
    if plan.prize > (bankroll := ledger.balance(session, ledger.HOUSE)):
        raise BadSeason(f"The bankroll has only {bankroll:,} chips free.", "prize")
    # Giving the prize away is the point, so the banker is not asked to accept that as a risk.
    version = publish(session, odds, actor, now, accept_risk=True)
    table = TablePlan(name, version.id, len(invited), invited=invited, final_of=season.id)
    return open_table(session, table, actor, now)
