"""Closing the night, and its report."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import partial
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import BooleanField, StringField

from bank.accounts import OVERSEERS, Role
from bank.accounts.people import get_player
from bank.cashier.transfers import Method, Transfer, withdraw
from bank.games.storing import games_with_status
from bank.games.tallies import require_taking_fees, tonight
from bank.nights.cash_box import (
    Count,
    cash_on_earlier_days,
    cash_taken,
    close_night,
    counted_box,
    get_night,
    last_count,
    needs_count,
    reckon_box,
    summarise_night,
)
from bank.nights.closing import (
    call_off_last_games,
    chip_holders,
    count_chip_holders,
    set_last_games,
    stop_new_games,
    wind_up,
)
from bank.refusals import GamesRunning, NotFound, Refusal, why_not
from bank.reports.standings import LEADERS, ranking_at_closing, standings
from bank.store.models import Night, Status
from bank.web.actions import Done, form_page, go, page, press, press_and_return, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading, settings, store
from bank.web.forms.base import ConfirmedForm, Form, WholeField, text
from bank.web.forms.money import MoneyField, pressed_method, worth
from bank.web.limits import id_argument
from bank.web.pages.live import follow
from bank.web.views.journal import Names

blueprint = Blueprint("nights", __name__, url_prefix="/nights")

HOLDERS_ON_A_PAGE = 50
RANKED_AT_FIRST = 20


class CountForm(ConfirmedForm):
    opening_float = MoneyField(
        "In the box before tonight",
        description="Your starting change, or float. Leave out a bankroll paid in tonight.",
    )
    float_reason = StringField(
        "If you changed that, why?",
        description="Such as “I brought more change”.",
    )
    float_is_amended = BooleanField("This float already allows for the reversal")
    counted = MoneyField("In the box now")
    reason = StringField("Why is it over or short?", description="“Not known” is a fair answer.")

    def refuse(self, refusal: Refusal) -> None:
        """The page's live part names running games, and so stops naming them when they end."""
        if isinstance(refusal, GamesRunning):
            self.seen.data = ""
        else:
            super().refuse(refusal)


@blueprint.route("/<id:night_id>/close", methods=["GET", "POST"])
@allow(Role.BANKER)
def close(night_id: int) -> ResponseReturnValue:
    night, last = get_night(reading(), night_id), last_count(reading())
    earlier = cash_on_earlier_days(reading(), night)
    before = max((last or 0) + earlier, Decimal(0))
    # The count comes back in the address, after a detour to book other money.
    typed = request.form or (request.args if "counted" in request.args else None)
    form, banker = CountForm(typed, data={"opening_float": before}), me()
    is_counted = needs_count(summarise_night(reading(), night), settings())
    form.counted.optional = form.opening_float.optional = not is_counted
    over = Decimal(0)
    report_url, value = url_for(".report", night_id=night_id), settings().cash_value

    def shut(session: Session) -> Done:
        nonlocal over
        count = Count(
            form.opening_float.data or Decimal(0),
            form.counted.data or Decimal(0),
            float_reason=text(form.float_reason),
            float_is_amended=form.float_is_amended.data,
        )
        # A reason counts only for the difference that the banker was shown, so that a mistyped
        # count cannot close the night.
        over = reckon_box(session, get_night(session, night_id), count).over
        if form.has_seen(over):
            count = replace(count, reason=text(form.reason))
        close_night(session, night_id, count, banker, now())
        return Done(report_url, "The night is closed.")

    if done := submit(form, shut):
        return done
    follow("room")
    session = reading()
    night = get_night(session, night_id)
    if night.closing_entry:
        return go(report_url)
    summary, ranking = summarise_night(session, night), standings(session, night.id)
    letters, after = request.args.get("name", ""), id_argument("after")
    holders = chip_holders(session, letters, after, HOLDERS_ON_A_PAGE + 1)
    return page(
        "banker/closing.html",
        form=form,
        night=night,
        is_stopped=bool(why_not(require_taking_fees, night, now())),
        running=games_with_status(session, Status.GATHERING, Status.PLAYING),
        held=games_with_status(session, Status.HELD),
        standings=ranking if "ranking" in _place() else ranking[:RANKED_AT_FIRST],
        player_count=len(ranking),
        holders=holders[:HOLDERS_ON_A_PAGE],
        has_more_holders=len(holders) > HOLDERS_ON_A_PAGE,
        holder_count=count_chip_holders(session),
        place=_place(),
        taken=cash_taken(summary, value) - summary.cash_found,
        found=summary.cash_found,
        last=last,
        earlier=earlier,
        is_counted=needs_count(summary, settings()),
        other_cash=summary.other_cash,
        over=over,
        with_count=_url_with_count(night_id, form),
    )


def _url_with_count(night_id: int, form: CountForm) -> str:
    fields = (form.opening_float, form.float_reason, form.float_is_amended, form.counted)
    typed = {each.name: each.raw_data[0] for each in fields if each.raw_data}
    return f"{url_for('.close', night_id=night_id)}?{urlencode(typed)}".rstrip("?")


def _place() -> dict[str, Any]:
    """Where the banker is in the long lists. Buttons carry it, and lead back there."""
    return {key: value for key in ("name", "after", "ranking") if (value := request.args.get(key))}


def _closing_url() -> str:
    return url_for(".close", night_id=tonight(reading()).id, **_place())


@blueprint.post("/stop")
@allow(Role.BANKER)
def stop() -> ResponseReturnValue:
    banker, is_stopped = me(), request.form.get("stopped") == "yes"
    back = _closing_url() if is_stopped else url_for("house.overview")
    return press_and_return(
        lambda session: stop_new_games(session, is_stopped, banker, now()), back
    )


class LastGamesForm(Form):
    minutes = WholeField("Minutes from now", most=12 * 60, default=15)


@blueprint.route("/last-games", methods=["GET", "POST"])
@allow(Role.BANKER)
def last_games() -> ResponseReturnValue:
    form, banker, zone = LastGamesForm(), me(), settings().zone

    def start(session: Session) -> Done:
        at = set_last_games(session, timedelta(minutes=form.minutes.value), banker, now())
        return Done(url_for("house.overview"), f"New games stop at {at.astimezone(zone):%H:%M}.")

    intro = (
        "The scoreboard and players' phones count down, and then no more fees are taken. "
        f"Games that have started are played to the end. It is now {now().astimezone(zone):%H:%M}."
    )
    return submit(form, start) or form_page(form, "Last games", "Start the countdown", intro=intro)


@blueprint.post("/last-games/call-off")
@allow(Role.BANKER)
def call_off() -> ResponseReturnValue:
    banker = me()
    return press_and_return(
        lambda session: call_off_last_games(session, banker, now()),
        url_for("house.overview"),
        "The time for last games is called off.",
    )


@blueprint.post("/play-out")
@allow(Role.BANKER)
def play_out_the_rest() -> ResponseReturnValue:
    banker, back = me(), _closing_url()
    game_ids: list[int] = []

    def find_the_rest(session: Session) -> Done:
        """A repeat does not come here, and so leaves alone any game begun since."""
        running = games_with_status(session, Status.GATHERING, Status.PLAYING)
        game_ids[:] = [game.id for game in running]
        return Done(back)

    answer = press(find_the_rest, back)
    for game_id in game_ids:
        store().write_until_done(partial(wind_up, game_id=game_id, actor=banker, now=now()))
    return answer


@blueprint.post("/settle-up/<id:account_id>")
@allow(Role.BANKER)
def settle_up(account_id: int) -> ResponseReturnValue:
    banker, chips = me(), request.form.get("chips", 0, type=int)
    back, amount = _closing_url(), f"{chips:,} chips {worth(chips)}".rstrip()

    def take_chips(session: Session) -> Done:
        transfer = Transfer(account_id, chips, pressed_method())
        withdraw(session, transfer, banker, now())
        name = get_player(session, account_id).name
        if transfer.method is Method.FREE:
            return Done(back, f"{name} gave back {amount} for nothing.")
        return Done(back, f"{name} is cashed out: pay them for {amount}.")

    return press(take_chips, back)


def _closed_night(night_id: int) -> Night:
    night = get_night(reading(), night_id)
    if night.closing_entry is None:
        raise NotFound("That night has no report until it is closed.")
    return night


@blueprint.get("/<id:night_id>/ranking")
@allow(*OVERSEERS)
def whole_ranking(night_id: int) -> ResponseReturnValue:
    night = _closed_night(night_id)
    ranking, at_closing = standings(reading(), night.id), ranking_at_closing(reading(), night)
    earlier = at_closing if set(at_closing) != set(ranking) else None
    return page("auditor/ranking.html", night=night, ranking=ranking, at_closing=earlier)


@blueprint.get("/<id:night_id>")
@allow(*OVERSEERS)
def report(night_id: int) -> ResponseReturnValue:
    night = _closed_night(night_id)
    summary = summarise_night(reading(), night)
    closing = summary.nights[-1]
    return page(
        "auditor/night.html",
        night=night,
        summary=summary,
        box=counted_box(closing),
        names=Names.for_summary(summary),
        # A signed report must not change. Its link to the whole ranking shows later rulings.
        leaders=ranking_at_closing(reading(), night)[:LEADERS],
    )
