"""A player's page: their games, their figures and their place."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue

from bank.accounts import STAFF
from bank.accounts.merged_accounts import heir_of
from bank.accounts.people import get_account
from bank.refusals import NotFound
from bank.reports.history import career_of, club_record, past_games, recent_totals
from bank.reports.standings import titles_of
from bank.seasons.calendar import current_season
from bank.seasons.standings import standing_of
from bank.web.actions import go, page
from bank.web.auth import me, signed_in
from bank.web.context import now, reading
from bank.web.limits import id_argument
from bank.web.views.charts import form_chart
from bank.web.views.stakes import is_player_or_staff
from bank.words import _

blueprint = Blueprint("players", __name__, url_prefix="/players")

GAMES_ON_A_PAGE = 10
GAMES_IN_THE_CHART = 30


@blueprint.get("/<id:account_id>")
@signed_in
def show(account_id: int) -> ResponseReturnValue:
    session = reading()
    if (heir := heir_of(session, account_id)) != account_id:
        return go(url_for(".show", account_id=heir))
    player, career = get_account(session, account_id), career_of(session, account_id)
    if player.role in STAFF and not career.games:
        raise NotFound(_("There is no player %(number)s.", number=str(account_id)))
    season, before = current_season(session, now()), id_argument("before")
    totals = recent_totals(session, account_id, GAMES_IN_THE_CHART)
    return page(
        "player/history.html",
        player=player,
        career=career,
        titles=titles_of(session, account_id),
        record=club_record(session),
        season=season,
        standing=season and standing_of(session, season, account_id),
        chart=form_chart(totals, career.average or 0) if len(totals) > 1 else None,
        history=past_games(session, account_id, before, GAMES_ON_A_PAGE),
        before=before,
        shows_chips=is_player_or_staff(me(), [account_id]),
    )
