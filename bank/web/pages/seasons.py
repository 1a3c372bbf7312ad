"""A season's standings, and the banker's say over it."""

from datetime import timedelta

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank.accounts import Role
from bank.games.storing import get_game
from bank.refusals import NotConfirmed, why_not
from bank.reports.exports.spreadsheet import standings_csv
from bank.seasons.calendar import (
    current_season,
    get_season,
    has_seasons,
    list_seasons,
    seasons_between,
)
from bank.seasons.planning import (
    add_season,
    delete_season,
    final_table,
    open_final,
    require_deletable,
    revise_season,
)
from bank.seasons.standings import average_decimals, ranked, standing_of, unranked
from bank.store.models import Season
from bank.tables.invitations import final_game_id, invited_to
from bank.web.actions import Done, go, page, submit
from bank.web.auth import allow, me, signed_in
from bank.web.context import now, reading, settings
from bank.web.forms.base import Form
from bank.web.forms.seasons import FinalForm, SeasonForm
from bank.web.limits import id_argument
from bank.web.responses import download
from bank.words import _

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
    return go(url_for("sign_in.home"), _("The banker has not named a season yet."), "missed")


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
        overlapping=seasons_between(session, season.first_day, season.last_day),
        decimals=average_decimals(session, season),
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
        _require_overlap_seen(session, form, season)
        return Done(url_for(".standings", season_id=season.id), "The season is saved.")

    return submit(form, add) or _plan_page(form, "A new season", None)


@blueprint.route("/<id:season_id>/change", methods=["GET", "POST"])
@allow(Role.BANKER)
def change(season_id: int) -> ResponseReturnValue:
    form, banker = SeasonForm.of(get_season(reading(), season_id)), me()

    def revise(session: Session) -> Done:
        season = revise_season(session, season_id, form.plan(), banker, now())
        _require_overlap_seen(session, form, season)
        return Done(url_for(".standings", season_id=season_id), "The season is saved.")

    return submit(form, revise) or _plan_page(form, "Change the season", season_id)


def _overlapped(session: Session, form: SeasonForm, season_id: int | None) -> list[Season]:
    first, last = form.first_day.data, form.last_day.data
    found = seasons_between(session, first, last) if first and last and first <= last else []
    return [each for each in found if each.id != season_id]


def _require_overlap_seen(session: Session, form: SeasonForm, season: Season) -> None:
    others = [each.id for each in _overlapped(session, form, season.id)]
    if others and not form.has_seen(others):
        raise NotConfirmed("The banker has not seen which seasons this one overlaps.")


def _plan_page(form: SeasonForm, title: str, season_id: int | None) -> ResponseReturnValue:
    """A new season's days are only a suggestion until they are sent."""
    are_chosen = season_id is not None or request.method == "POST"
    overlapped = _overlapped(reading(), form, season_id) if are_chosen else []
    form.has_seen([each.id for each in overlapped])
    return page("seasons/plan.html", form=form, title=title, overlapped=overlapped)


@blueprint.route("/<id:season_id>/delete", methods=["GET", "POST"])
@allow(Role.BANKER)
def delete(season_id: int) -> ResponseReturnValue:
    form, banker = Form(), me()
    if (season := reading().get(Season, season_id)) is None:
        return go(_after_deleting(reading()), "That season is no longer here.", "repeated")
    name = season.name

    def remove(session: Session) -> Done:
        delete_season(session, season_id, banker, now())
        return Done(_after_deleting(session), f"{name} is deleted.")

    if done := submit(form, remove):
        return done
    season = get_season(reading(), season_id)
    obstacle = why_not(require_deletable, reading(), season)
    return page("seasons/delete.html", form=form, season=season, obstacle=obstacle)


def _after_deleting(session: Session) -> str:
    return url_for(".current" if has_seasons(session) else "house.overview")
