"""Which season it is, and which games belong to one."""

from datetime import date, datetime, time, timedelta, tzinfo

from sqlalchemy import ColumnElement, and_, bindparam, or_, select
from sqlalchemy.orm import Session

from bank.refusals import NotFound
from bank.store.models import Game, Night, Season
from bank.words import _

# A night that runs past midnight stays with the day on which it began for this long.
SMALL_HOURS = timedelta(hours=6)

_AROUND = select(Season).where(
    Season.starts_at <= bindparam("moment"), Season.ends_at > bindparam("earlier")
)


def day_of_night(began_at: datetime, zone: tzinfo) -> date:
    """The small hours belong to the evening before."""
    return (began_at.astimezone(zone) - SMALL_HOURS).date()


def start_of_night(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone) + SMALL_HOURS


def get_season(session: Session, season_id: int) -> Season:
    season = session.get(Season, season_id)
    if season is None:
        raise NotFound(_("There is no season %(number)s.", number=str(season_id)))
    return season


def list_seasons(session: Session) -> list[Season]:
    """The latest first."""
    return list(session.scalars(select(Season).order_by(Season.starts_at.desc(), Season.id.desc())))


def seasons_between(session: Session, first_day: date, last_day: date) -> list[Season]:
    """Those that include any of these days."""
    seasons = list_seasons(session)
    return [each for each in seasons if each.first_day <= last_day and first_day <= each.last_day]


def has_seasons(session: Session) -> bool:
    return session.scalar(select(Season.id).limit(1)) is not None


def current_season(session: Session, now: datetime) -> Season | None:
    """Of those that are running, the last to begin. Between seasons, the last to end."""
    begun = [season for season in list_seasons(session) if season.starts_at <= now]
    running = (season for season in begun if is_running(season, now))
    return next(running, None) or max(begun, key=lambda season: season.ends_at, default=None)


def is_running(season: Season, now: datetime) -> bool:
    return season.starts_at <= now < season.ends_at + SMALL_HOURS


def seasons_around(session: Session, moment: datetime) -> list[Season]:
    """Those to which a game that ended then may belong."""
    return list(session.scalars(_AROUND, {"moment": moment, "earlier": moment - SMALL_HOURS}))


def played_in(season: Season) -> ColumnElement[bool]:
    """For a query that joins games to their nights."""
    return and_(_is_after(season.starts_at), ~_is_after(season.ends_at))


def _is_after(midnight: datetime) -> ColumnElement[bool]:
    in_a_new_night = or_(Night.began_at.is_(None), Night.began_at >= midnight)
    return or_(
        Game.ended_at >= midnight + SMALL_HOURS, and_(Game.ended_at >= midnight, in_a_new_night)
    )
