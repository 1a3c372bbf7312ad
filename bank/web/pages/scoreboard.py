"""The scoreboard, for a projector. It needs no sign-in, so it shows no balance."""

from datetime import timedelta
from math import ceil
from typing import NamedTuple

from flask import Blueprint
from flask.typing import ResponseReturnValue

from bank.games.state import GameState, SeatState
from bank.games.storing import games_with_status
from bank.games.tallies import seconds_to_last_games, tonight
from bank.ledger.wrong_clock import SLACK
from bank.reports.charity import amount_raised, raised_so_far
from bank.reports.history import GREAT_TOTAL, NewBest, best_since, club_record
from bank.reports.jackpots import jackpot_win_since
from bank.reports.standings import (
    LEADERS,
    SHOWN,
    BigWin,
    best_totals,
    big_win_since,
    biggest_wins,
    champions_of_night,
    night_leaders,
)
from bank.seasons.calendar import current_season, is_running
from bank.seasons.standings import average_decimals, ranked
from bank.store.models import Night, Status
from bank.tables.jackpots import jackpots_on_offer
from bank.tables.managing import list_tables
from bank.tables.state import get_room
from bank.web.actions import page
from bank.web.auth import public
from bank.web.context import now, reading
from bank.web.pages.live import follow
from bank.web.views.featured_frame import Records, featured_frame
from bank.web.views.game import chances_to_win
from bank.web.views.stakes import are_winnings_public
from bank.words import _

CELEBRATED_FOR = timedelta(seconds=20)


class Celebration(NamedTuple):
    game_id: int
    cheer: str
    name: str
    # None where several won together.
    total: int | None
    # None for a record.
    won: int | None
    seconds_left: int


def celebration(night: int) -> Celebration | None:
    """The rarest comes first."""
    session, since = reading(), now() - CELEBRATED_FOR
    # A win that a wrong clock dated ahead would otherwise be cheered until then.
    until = now() + SLACK

    def of(cheer: str, feat: BigWin | NewBest) -> Celebration:
        won = feat.won if isinstance(feat, BigWin) else None
        left = ceil((feat.at - since).total_seconds())
        return Celebration(feat.game_id, cheer, feat.name, feat.total, won, left)

    if jackpot := jackpot_win_since(session, night, since, until):
        return of(_("Jackpot!"), jackpot)
    best = best_since(session, since, until)
    if best and best.is_club_record:
        return of(_("Club record!"), best)
    if win := big_win_since(session, night, since, until):
        return of(_("Big win!"), win)
    return of(_("Personal best!"), best) if best else None


blueprint = Blueprint("scoreboard", __name__)


class BoardSize(NamedTuple):
    """Its name is a class in board.css, which makes this many rows fit a screen."""

    name: str
    rows: int
    columns: int


# Any more rows could not be read from the back of a hall.
LAYOUTS = (
    BoardSize("grand", 4, 1),
    BoardSize("roomy", 10, 1),
    BoardSize("totals", 20, 2),
)
MOST_JACKPOTS = 3


def _merit(row: tuple[GameState, SeatState]) -> int:
    game, seat = row
    return game.odds.terms.merit(seat.sheet.total)


@blueprint.get("/board")
@public
def scoreboard() -> ResponseReturnValue:
    follow("board")
    night = tonight(reading())
    is_after_closing = night.id > 1 and night.is_stopped and night.began_at is None
    return _podium(night.id - 1) if is_after_closing else _play(night.id)


def _podium(night: int) -> ResponseReturnValue:
    session = reading()
    closed, raised = session.get_one(Night, night), raised_so_far(session)
    if raised and closed.closing_entry:
        that_night = amount_raised(session, closed.after_entry, closed.closing_entry)
        raised = raised._replace(tonight=that_night)
    return page(
        "board/podium.html",
        night=closed,
        leaders=night_leaders(session, night, LEADERS),
        champions=champions_of_night(session, night),
        totals=best_totals(session, night),
        record=club_record(session),
        raised=raised,
        jackpots=[],
        last_games_in=None,
        feat=None,
    )


def _play(night: int) -> ResponseReturnValue:
    session = reading()
    games = games_with_status(session, Status.PLAYING)
    playing = [(game, seat) for game in games for seat in game.seats]
    layout = next((each for each in LAYOUTS if len(playing) <= each.rows), LAYOUTS[-1])
    # If some must be left out, it is those who have finished, and then the worst totals.
    shown = sorted(playing, key=lambda row: (row[1].sheet.is_full, -_merit(row)))[: layout.rows]
    shown.sort(key=lambda row: -_merit(row))
    pots = {game.id: game for game, _seat in shown if game.odds.terms.is_among_players}
    if layout.columns > 1 and any(game.id not in pots for game, _seat in shown):
        # In narrow columns, the names need the room more than a few rows need their chances.
        pots = {}
    tables = list_tables(session)
    offered = jackpots_on_offer(session, tables)
    jackpots = [
        (prize, table.name) for table in tables if (prize := offered[table.id].prize) is not None
    ]
    shows_chips = are_winnings_public(now())
    season = current_season(session, now())
    is_in_season = season is not None and is_running(season, now())
    record, totals = club_record(session), best_totals(session, night)
    worth_beating = record.total if record and record.total >= GREAT_TOTAL else None
    to_beat = Records(worth_beating, totals[0].total if totals else None)
    last_games_in = seconds_to_last_games(tonight(session), now())
    return page(
        "board.html",
        room=get_room(session),
        layout=layout.name,
        sheets=shown,
        column_length=ceil(len(shown) / layout.columns),
        others=len(playing) - len(shown),
        chances={game.id: chances_to_win(game) for game in pots.values()},
        pots=list(pots.values()),
        featured=featured_frame(games, to_beat, now()),
        # The countdown takes the room of the smaller jackpots.
        jackpots=sorted(jackpots, reverse=True)[: MOST_JACKPOTS if last_games_in is None else 1],
        last_games_in=last_games_in,
        raised=raised_so_far(session),
        feat=celebration(night),
        shows_chips=shows_chips,
        leaders=night_leaders(session, night, SHOWN),
        champions=champions_of_night(session, night),
        season=season,
        in_season=ranked(session, season, LEADERS) if season and is_in_season else [],
        decimals=average_decimals(session, season) if season and is_in_season else None,
        record=record,
        totals=totals,
        wins=biggest_wins(session, night) if shows_chips else [],
    )
