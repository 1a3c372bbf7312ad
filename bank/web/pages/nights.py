"""Closing the night, and its report."""

from decimal import Decimal
from functools import partial

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import StringField

from bank.accounts import OVERSEERS, Role
from bank.audit.cash_box import (
    Count,
    cash_taken,
    close_night,
    counted_box,
    get_night,
    last_count,
    summarise_night,
)
from bank.cashier.closing import chip_holders, stop_new_games, wind_up
from bank.cashier.transfers import Transfer, withdraw
from bank.refusals import NotFound
from bank.store.models import Status
from bank.store.settings import Chips
from bank.tables.games import games_with_status
from bank.tables.honours import standings
from bank.tables.tallies import tonight
from bank.web.actions import Done, go, page, press_and_return, submit
from bank.web.context import now, reading, settings, write
from bank.web.forms import Form, text
from bank.web.guards import allow, me
from bank.web.listing import Names
from bank.web.money import MoneyField
from bank.web.pages.live import follow
from bank.web.transfer_form import pressed_method

blueprint = Blueprint("nights", __name__, url_prefix="/nights")


class CountForm(Form):
    opening_float = MoneyField(
        "In the box before tonight",
        description="The opening float. Leave out a bankroll paid in tonight.",
    )
    counted = MoneyField("In the box now")
    reason = StringField(
        "If it is over or short, why?", description="“Not known” is a fair answer."
    )


@blueprint.route("/<id:night_id>/close", methods=["GET", "POST"])
@allow(Role.BANKER)
def close(night_id: int) -> ResponseReturnValue:
    form, banker = CountForm(data={"opening_float": last_count(reading())}), me()
    form.counted.optional = form.opening_float.optional = settings().chips is Chips.PLAY
    report_url = url_for(".report", night_id=night_id)

    def shut(session: Session) -> Done:
        opening_float, counted = (
            form.opening_float.data or Decimal(0),
            form.counted.data or Decimal(0),
        )
        close_night(
            session, night_id, Count(opening_float, counted, text(form.reason)), banker, now()
        )
        return Done(report_url, "The night is closed.")

    if done := submit(form, shut):
        return done
    follow("room")
    session = reading()
    night = get_night(session, night_id)
    if night.closing_entry:
        return go(report_url)
    return page(
        "banker/closing.html",
        form=form,
        night=night,
        running=games_with_status(session, Status.GATHERING, Status.PLAYING),
        held=games_with_status(session, Status.HELD),
        standings=standings(session, night.id),
        holders=chip_holders(session),
        taken=cash_taken(summarise_night(session, night), settings().cash_value),
    )


def _closing_url() -> str:
    return url_for(".close", night_id=tonight(reading()).id)


@blueprint.post("/stop")
@allow(Role.BANKER)
def stop() -> ResponseReturnValue:
    banker, is_stopped = me(), request.form.get("stopped") == "yes"
    back = _closing_url() if is_stopped else url_for("house.overview")
    return press_and_return(
        lambda session: stop_new_games(session, is_stopped, banker, now()), back
    )


@blueprint.post("/play-out")
@allow(Role.BANKER)
def play_out_the_rest() -> ResponseReturnValue:
    banker = me()
    for game_id in [
        game.id for game in games_with_status(reading(), Status.GATHERING, Status.PLAYING)
    ]:
        write(partial(wind_up, game_id=game_id, actor=banker, now=now()))
    return go(_closing_url())


@blueprint.post("/settle-up/<id:account_id>")
@allow(Role.BANKER)
def settle_up(account_id: int) -> ResponseReturnValue:
    banker, chips = me(), request.form.get("chips", 0, type=int)
    return press_and_return(
        lambda session: withdraw(
            session, Transfer(account_id, chips, pressed_method()), banker, now()
        ),
        _closing_url(),
    )


@blueprint.get("/<id:night_id>")
@allow(*OVERSEERS)
def report(night_id: int) -> ResponseReturnValue:
    night = get_night(reading(), night_id)
    if night.closing_entry is None:
        raise NotFound("That night has no report until it is closed.")
    summary = summarise_night(reading(), night)
    closing = summary.nights[-1]
    return page(
        "auditor/night.html",
        night=night,
        summary=summary,
        box=counted_box(closing),
        chip_value=Decimal(closing.data.get("chip_value", 0)),
        names=Names.for_summary(summary),
        standings=standings(reading(), night.id),
    )
