"""A season's standings, and the banker's say over it."""

from datetime import timedelta

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank.accounts import Role
from bank.games.finding import get_game
from bank.reports.exports.standings import standings_csv
from bank.seasons.calendar import current_season, get_season, list_seasons
from bank.seasons.final import final_table, open_final
from bank.seasons.planning import add_season, revise_season
from bank.seasons.standings import ranked, standing_of, unranked
from bank.tables.invitations import final_game_id, invited_to
from bank.web.actions import Done, go, page, submit
from bank.web.context import now, reading, settings
from bank.web.downloads import download
from bank.web.forms.season import FinalForm, SeasonForm
from bank.web.guards import allow, me, signed_in
from bank.web.ids import id_argument

blueprint = Blueprint("seasons", __name__, url_prefix="/seasons")

PLACES_ON_A_PAGE = 50
USUAL_LENGTH = timedelta(weeks=12)


@blueprint.get("")
@signed_in
def current() -> ResponseReturnValue:
    season = current_season(reading(), now()) or next(reversed(list_seasons(reading())), None)
    if season:
        return go(url_for(".standings", season_id=season.id))
    if me().role is Role.BANKER:
        return go(url_for(".new"))
    return go(url_for("door.home"), "The banker has not named a season yet.", "missed")


@blueprint.get("/<id:season_id>")
@signed_in
def standings(season_id: int) -> ResponseReturnValue:
    return _standings_page(season_id, FinalForm())


@blueprint.post("/<id:season_id>")
@allow(Role.BANKER)
def final(season_id: int) -> ResponseReturnValue:
    form, banker = FinalForm(), me()

    def open_it(session: Session) -> Done:
        open_final(session, season_id, form.plan(), banker, now())
        return Done(url_for(".standings", season_id=season_id), "The final is open.")

    return submit(form, open_it) or _standings_page(season_id, form)


def _standings_page(season_id: int, form: FinalForm) -> ResponseReturnValue:
    session = reading()
    season, skip = get_season(session, season_id), id_argument("after") or 0
    most = None if "all" in request.args else PLACES_ON_A_PAGE
    placed = ranked(session, season, most and most + 1, skip)
    has_more = most is not None and len(placed) > most
    table = final_table(session, season_id)
    game_id = table and final_game_id(session, table.id)
    waiting = [] if has_more else unranked(session, season, most and most + 1)
    return page(
        "seasons/standings.html",
        season=season,
        placed=placed[:most],
        waiting=waiting[:most],
        is_whole=not skip and (most is None or max(len(placed), len(waiting)) <= most),
        next_page=skip + PLACES_ON_A_PAGE if has_more else None,
        mine=standing_of(session, season, me().id),
        others=[each for each in list_seasons(session) if each is not season],
        form=form,
        table=table,
        finalists=invited_to(session, table.id) if table else [],
        final_game=get_game(session, game_id) if game_id else None,
    )


@blueprint.get("/<id:season_id>/standings.csv")
@signed_in
def export(season_id: int) -> ResponseReturnValue:
    body = standings_csv(reading(), get_season(reading(), season_id))
    return download(body, f"hooligan-season-{season_id}.csv", "text/csv")


@blueprint.route("/new", methods=["GET", "POST"])
@allow(Role.BANKER)
def new() -> ResponseReturnValue:
    today, banker = now().astimezone(settings().zone).date(), me()
    form = SeasonForm(data={"first_day": today, "last_day": today + USUAL_LENGTH})

    def add(session: Session) -> Done:
        season = add_season(session, form.plan(), banker, now())
        return Done(url_for(".standings", season_id=season.id), "The season is saved.")

    return submit(form, add) or page("seasons/plan.html", form=form, title="A new season")


@blueprint.route("/<id:season_id>/change", methods=["GET", "POST"])
@allow(Role.BANKER)
def change(season_id: int) -> ResponseReturnValue:
    form, banker = SeasonForm.of(get_season(reading(), season_id)), me()

    def revise(session: Session) -> Done:
        revise_season(session, season_id, form.plan(), banker, now())
        return Done(url_for(".standings", season_id=season_id), "The season is saved.")

    return submit(form, revise) or page("seasons/plan.html", form=form, title="Change the season")
