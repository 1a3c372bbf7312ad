"""A player's chips: tonight so far, asking the desk, and their own limits."""

from collections import Counter

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank.accounts import Role
from bank.accounts.limits import (
    DAY,
    LONGEST_EXCLUSION_DAYS,
    buy_in_room,
    fee_room,
    limits_of,
    lost_today,
    set_loss_limit,
)
from bank.accounts.merged_accounts import every_id_of
from bank.cashier import queue
from bank.cashier.exclusion import exclude_player
from bank.games.tallies import tonight
from bank.ledger import player_account
from bank.ledger.journal import movements_by_heading
from bank.ledger.kinds import Heading
from bank.refusals import why_not
from bank.web.actions import Done, form_page, page, press_and_return, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading
from bank.web.forms.base import Form, WholeField
from bank.web.forms.money import AmountField
from bank.web.pages.live import follow
from bank.web.views.rulings import held_wins
from bank.words import _

blueprint = Blueprint("chips", __name__, url_prefix="/chips")


class AskForm(Form):
    amount = AmountField()


class LimitForm(Form):
    daily_loss = AmountField(
        _("My limit"), least=0, optional=True, description=_("Leave it empty for no limit.")
    )


class ExclusionForm(Form):
    days = WholeField(_("For how many days?"), most=LONGEST_EXCLUSION_DAYS)


@blueprint.route("", methods=["GET", "POST"])
@allow(Role.PLAYER)
def purse() -> ResponseReturnValue:
    form, player = AskForm(), me()

    def ask(session: Session) -> Done:
        is_buy_in = "cash_out" not in request.form and "everything" not in request.form
        queue.ask(session, is_buy_in, form.amount.chips(session, now()), player, now())
        return Done(url_for(".purse"))

    if done := submit(form, ask):
        return done
    follow("lobby")
    session = reading()
    asked = queue.request_of(session, player.id)
    moved: Counter[Heading | None] = Counter()
    for each in every_id_of(session, player.id):
        moved.update(
            movements_by_heading(session, player_account(each), tonight(session).after_entry)
        )
    return page(
        "player/chips.html",
        form=form,
        asked=asked,
        dropped=queue.dropped_request_of(session, player.id),
        obstacle=asked and queue.obstacle_to(session, asked, now()),
        no_buy_in=why_not(queue.require_bookable, session, player.id, True, 1, now()),
        buy_in_room=buy_in_room(session, player.id, now()),
        Heading=Heading,
        moved=moved,
        limits=limits_of(session, player.id, now()),
        lost=lost_today(session, player.id, now()),
        fee_room=fee_room(session, player.id, now()),
        held=held_wins(player.id),
    )


@blueprint.post("/requests/<id:request_id>/cancel")
@allow(Role.PLAYER)
def cancel(request_id: int) -> ResponseReturnValue:
    player = me()
    return press_and_return(
        lambda session: queue.drop(session, request_id, player, now()), url_for(".purse")
    )


@blueprint.route("/limit", methods=["GET", "POST"])
@allow(Role.PLAYER)
def limit() -> ResponseReturnValue:
    player = me()
    limits = limits_of(reading(), player.id, now())
    form = LimitForm(data={"daily_loss": limits.own})

    def save(session: Session) -> Done:
        chips = form.daily_loss.chips(session, now())
        set_loss_limit(session, None if form.daily_loss.data is None else chips, player, now())
        return Done(url_for(".purse"), _("Your limit is saved."))

    if done := submit(form, save):
        return done
    intro = _(
        "Choose the most that you are willing to lose in 24 hours. What you win in that time can "
        "be lost again on top of it. A lower limit starts at once. A higher one starts a day later."
    )
    return form_page(form, _("Your loss limit"), _("Set my limit"), intro=intro)


@blueprint.route("/break", methods=["GET", "POST"])
@allow(Role.PLAYER)
def take_a_break() -> ResponseReturnValue:
    form, player = ExclusionForm(), me()

    def save(session: Session) -> Done:
        exclude_player(session, form.days.value, player, now())
        return Done(url_for(".purse"))

    if request.method == "POST" and "confirmed" not in request.form and form.validate():
        until = now() + form.days.value * DAY
        already = limits_of(reading(), player.id, now()).excluded_until
        return page("player/exclude.html", form=form, until=max(until, already or until))
    intro = _(
        "During a break you cannot get chips or join a game, and nobody can end it early. "
        "Your fee comes back from any game that has not started. "
        "You can still finish a running game and cash out."
    )
    return submit(form, save) or form_page(
        form, _("Take a break"), _("Start my break…"), intro=intro, grave=True
    )
