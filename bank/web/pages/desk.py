"""The desk: the queue, finding players, and walk-ins."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import HiddenField

from bank import ledger
from bank.accounts import DESK, Role
from bank.accounts.limits import buy_in_room
from bank.accounts.people import find_players, get_account, get_player, issue_code
from bank.cashier import queue
from bank.cashier.transfers import latest_transfer
from bank.games.storing import games_with_status, unfinished_games
from bank.refusals import RequestGone, why_not
from bank.store.models import Status
from bank.tables.managing import list_tables
from bank.web.actions import Done, go, page, perform, press, press_and_return, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading, settings
from bank.web.forms.base import text
from bank.web.forms.money import TransferForm, chips_in, chips_out, in_money, pressed_method
from bank.web.pages.live import follow
from bank.web.views.journal import Names, statement_page
from bank.words import _, joined

blueprint = Blueprint("desk", __name__, url_prefix="/desk")


class CounterForm(TransferForm):
    # What the page showed when it was opened. A live refresh leaves both alone, since the cashier
    # may be counting money, and not looking, while another one serves the same player.
    shown_request = HiddenField()
    shown_transfer = HiddenField()

    def catch_up(self, session: Session, account_id: int) -> str | None:
        """Says what has changed since then. The form that is shown next knows of it."""
        asked, last = queue.request_of(session, account_id), latest_transfer(session, account_id)
        request_was, transfer_was = text(self.shown_request), text(self.shown_transfer)
        self.shown_request.data = str(asked.id) if asked else ""
        self.shown_transfer.data = str(last.number) if last else ""
        if last and transfer_was != self.shown_transfer.data:
            names = Names([last])
            return _(
                "This was already dealt with by %(name)s at %(time)s: %(what)s, %(amount)s. "
                "Nothing more was booked. Press again only if this is a separate payment.",
                name=names.person(last.actor),
                time=last.dated.astimezone(settings().zone).strftime("%H:%M"),
                what=names.describe(last),
                amount=in_money(abs(last.amount(ledger.CASH))),
            )
        if request_was and request_was != self.shown_request.data:
            change = (
                _("Their request has just been changed, so nothing was booked.")
                if asked
                else _("Their request has just been cancelled, so nothing was booked.")
            )
            return joined([change, _("Check the amount with them, and press again.")])
        return None


@blueprint.get("")
@allow(*DESK)
def counter() -> ResponseReturnValue:
    follow("room")
    session, letters = reading(), request.args.get("find", "")
    tables = [table for table in list_tables(session) if table.uses_real_dice]
    games = games_with_status(session, Status.GATHERING, Status.PLAYING) if tables else []
    return page(
        "desk/counter.html",
        queue=[
            (asked, queue.obstacle_to(session, asked, now())) for asked in queue.waiting(session)
        ],
        letters=letters,
        players=find_players(session, letters),
        tables=tables,
        games=[game for game in games if game.uses_real_dice],
    )


@blueprint.post("/requests/<id:request_id>")
@allow(*DESK)
def confirm(request_id: int) -> ResponseReturnValue:
    actor, back = me(), url_for(".counter")

    def hand_over(session: Session) -> Done:
        entry = queue.confirm(session, request_id, pressed_method(), actor, now())
        said = chips_in(entry) if entry.kind is ledger.EntryKind.DEPOSIT else chips_out(entry)
        return Done(back, joined([get_account(session, entry.data["player"]).name, said], ": "))

    return press(hand_over, back)


@blueprint.post("/requests/<id:request_id>/drop")
@allow(*DESK)
def drop(request_id: int) -> ResponseReturnValue:
    actor = me()
    return press_and_return(
        lambda session: queue.drop(session, request_id, actor, now()), url_for(".counter")
    )


@blueprint.route("/players/<id:account_id>", methods=["GET", "POST"])
@allow(*DESK)
def player(account_id: int) -> ResponseReturnValue:
    form, actor, account = CounterForm(), me(), ledger.player_account(account_id)

    def transfer(session: Session) -> Done:
        ledger.lock(session, now())
        if change := form.catch_up(session, account_id):
            raise RequestGone(change)
        here = url_for(".player", account_id=account_id)
        return Done(here, form.carry_out(session, account_id, actor, now()))

    if done := submit(form, transfer):
        return done
    follow("room")
    found, asked = get_player(reading(), account_id), queue.request_of(reading(), account_id)
    if request.method != "POST":
        form.catch_up(reading(), account_id)
    return page(
        "desk/player.html",
        player=found,
        not_for_me=why_not(actor.require_other_than, account_id),
        asked=asked,
        obstacle=asked and queue.obstacle_to(reading(), asked, now()),
        no_buy_in=why_not(queue.require_bookable, reading(), account_id, True, 1, now()),
        buy_in_room=buy_in_room(reading(), account_id, now()),
        chips=ledger.balance(reading(), account),
        games=unfinished_games(reading(), account_id),
        journal=statement_page(account_id),
        form=form,
    )


@blueprint.route("/code/<id:account_id>", methods=["GET", "POST"])
@allow(*DESK)
def code(account_id: int) -> ResponseReturnValue:
    """Shown once and never stored, so Back or a repeat leads to the person instead."""
    actor, issued = me(), []
    is_player = get_account(reading(), account_id).role is Role.PLAYER
    theirs = url_for(".player" if is_player else "people.person", account_id=account_id)
    if request.method == "GET":
        return go(theirs)

    def issue(session: Session) -> Done:
        issued.append(issue_code(session, account_id, actor, now()))
        return Done(theirs)

    answer = perform(issue)
    if not issued:
        return answer
    return page("desk/code.html", code=issued[0], account=get_account(reading(), account_id))


@blueprint.get("/score-sheets")
@allow(*DESK)
def score_sheets() -> ResponseReturnValue:
    return page("desk/score_sheets.html")
