"""The banker names a season, changes or deletes it, and opens its final."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.membership import can_hold_chips
from bank.odds.finals import winner_takes_all
from bank.refusals import BadSeason, FinalOpen, FinalPlayed
from bank.seasons.calendar import get_season, list_seasons
from bank.seasons.counting import recount_season
from bank.seasons.standings import SeasonStanding, ranked
from bank.store.models import RankedBy, Season, SeasonNight, SeasonTotal, Table
from bank.store.settings import read_settings
from bank.store.text import require_text
from bank.tables.invitations import final_game_id
from bank.tables.managing import LONGEST_TABLE_NAME, MOST_SEATS, TablePlan, open_table
from bank.tables.publishing import publish
from bank.tables.state import touch_room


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
        raise BadSeason(f"The bankroll has only {bankroll:,} chips available.", "prize")
    # Giving the prize away is the point, so the banker is not asked to accept that as a risk.
    version = publish(session, odds, actor, now, accept_risk=True)
    table = TablePlan(name, version.id, len(invited), invited=invited, final_of=season.id)
    return open_table(session, table, actor, now)


LONGEST_NAME = 60
EARLIEST, LATEST = date(1900, 1, 1), date(2999, 12, 31)
USUAL_POINTS = (10, 8, 6, 5, 4, 3, 2, 1)
MOST_PLACES = 100
# Of games needed, of nights that count, and of points for a place.
MOST = 10_000


@dataclass(frozen=True)
class SeasonPlan:
    """The columns of `Season` say what each field means."""

    name: str
    first_day: date
    last_day: date
    ranked_by: RankedBy
    min_games: int = 1
    points: Sequence[int] = USUAL_POINTS
    best_nights: int | None = None


def add_season(session: Session, plan: SeasonPlan, actor: Person, now: datetime) -> Season:
    actor.require(Role.BANKER)
    return _follow_plan(session, Season(), plan, now)


def revise_season(
    session: Session, season_id: int, plan: SeasonPlan, actor: Person, now: datetime
) -> Season:
    actor.require(Role.BANKER)
    ledger.lock(session, now)
    return _follow_plan(session, get_season(session, season_id), plan, now)


def delete_season(session: Session, season_id: int, actor: Person, now: datetime) -> None:
    """Its games stay. So does a final that was played, which still counts in no ranking."""
    actor.require(Role.BANKER)
    ledger.lock(session, now)
    season = get_season(session, season_id)
    require_deletable(session, season)
    for totals in (SeasonNight, SeasonTotal):
        session.execute(delete(totals).where(totals.season_id == season.id))
    session.delete(season)
    touch_room(session)


def require_deletable(session: Session, season: Season) -> None:
    if (table := final_table(session, season.id)) and table.is_open:
        raise FinalOpen(f"Its final is still open. First close the table {table.name}, on House.")


def move_seasons_to(session: Session, zone: ZoneInfo) -> None:
    """Call under the ledger's lock, when the club's time zone changes."""
    for season in list_seasons(session):
        _count_in_zone(session, season, zone)


def _follow_plan(session: Session, season: Season, plan: SeasonPlan, now: datetime) -> Season:
    name = require_text(plan.name, field="name", longest=LONGEST_NAME)
    _require_workable(plan)
    ledger.lock(session, now)
    zone = read_settings(session).zone
    season.name, season.first_day, season.last_day = name, plan.first_day, plan.last_day
    season.ranked_by, season.min_games = plan.ranked_by, max(plan.min_games, 1)
    season.points, season.best_nights = list(plan.points), plan.best_nights
    _count_in_zone(session, season, zone)
    touch_room(session)
    return season


def _count_in_zone(session: Session, season: Season, zone: ZoneInfo) -> None:
    season.starts_at, season.ends_at = (
        datetime.combine(day, time(), zone).astimezone(UTC)
        for day in (season.first_day, season.last_day + timedelta(days=1))
    )
    session.add(season)
    session.flush()
    recount_season(session, season)


def _require_workable(plan: SeasonPlan) -> None:
    for field, day in (("first_day", plan.first_day), ("last_day", plan.last_day)):
        if not EARLIEST <= day <= LATEST:
            raise BadSeason(f"Give a year from {EARLIEST.year} to {LATEST.year}.", field)
    if plan.last_day < plan.first_day:
        raise BadSeason("The last day cannot come before the first.", "last_day")
    if not 0 <= plan.min_games <= MOST:
        raise BadSeason(f"Ask for no more than {MOST:,} games.", "min_games")
    if plan.best_nights is not None and not 1 <= plan.best_nights <= MOST:
        raise BadSeason(f"Let from 1 to {MOST:,} nights count.", "best_nights")
    if not 1 <= len(plan.points) <= MOST_PLACES:
        raise BadSeason(f"Give a season score for 1 to {MOST_PLACES} places.", "points")
    if not all(0 <= points <= MOST for points in plan.points):
        raise BadSeason(f"A place's season score is from 0 to {MOST:,}.", "points")
    if any(higher < lower for higher, lower in pairwise(plan.points)):
        raise BadSeason("Begin with first place. No place earns more than the one above.", "points")
