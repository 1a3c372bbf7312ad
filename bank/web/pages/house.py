"""The banker's view, and the banker's say over payouts."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Role
from bank.cashier import queue
from bank.games.clock import accept_clock
from bank.games.entering import reserved_for
from bank.games.holds import back_to_jackpot, decline, release, require_declinable
from bank.games.settling import void_game
from bank.games.storing import games_with_status, get_game
from bank.games.tallies import seconds_to_last_games, tonight
from bank.nights.alerts import alerts, clock_doubt
from bank.odds import Odds
from bank.refusals import why_not
from bank.reports.charity import raised_so_far
from bank.store.models import Status
from bank.tables.jackpots import (
    games_for_jackpots,
    jackpots_on_offer,
    move_jackpot,
    require_movable,
)
from bank.tables.managing import get_table, list_tables
from bank.tables.state import get_room
from bank.web.actions import Done, form_page, go, page, press, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading
from bank.web.forms.base import ReasonForm, text
from bank.web.forms.money import JackpotForm, TransferForm
from bank.web.pages.live import follow
from bank.web.views.backups import backup_news, readiness
from bank.web.views.figures import counted

blueprint = Blueprint("house", __name__, url_prefix="/house")


@blueprint.get("")
@allow(Role.BANKER)
def overview() -> ResponseReturnValue:
    follow("room")
    session = reading()
    night, bankroll = tonight(session), ledger.balance(session, ledger.HOUSE)
    tables, waiting = list_tables(session, only_open=False), queue.waiting(session)
    running = games_with_status(session, Status.GATHERING, Status.PLAYING)
    return page(
        "banker/overview.html",
        room=get_room(session),
        night=night,
        last_games_in=seconds_to_last_games(night, now()),
        bankroll=bankroll,
        raised=raised_so_far(session),
        reserved=sum(map(reserved_for, running)),
        tables=tables,
        jackpots=jackpots_on_offer(session, tables),
        games_for_jackpots=games_for_jackpots(session),
        running=running,
        held=games_with_status(session, Status.HELD),
        waiting=waiting,
        alerts=list(alerts(night, tables, running, waiting, bankroll, now())),
        backups=backup_news(),
        clock=clock_doubt(session, night, now()),
        ready=readiness(tables) if tables and not (night.games or running) else None,
        players_covered=Odds.players_covered,
    )


@blueprint.post("/clock/<id:step_id>")
@allow(Role.BANKER)
def clock_is_right(step_id: int) -> ResponseReturnValue:
    banker = me()

    def accept(session: Session) -> Done:
        accept_clock(session, step_id, banker, now())
        return Done(url_for(".overview"), "The bank goes by this clock.")

    return press(accept, back=url_for(".overview"))


@blueprint.route("/bankroll", methods=["GET", "POST"])
@allow(Role.BANKER)
def bankroll() -> ResponseReturnValue:
    form, banker = TransferForm(), me()
    return submit(
        form,
        lambda session: Done(url_for(".overview"), form.carry_out(session, None, banker, now())),
    ) or page("banker/bankroll.html", form=form, bankroll=ledger.balance(reading(), ledger.HOUSE))


@blueprint.route("/jackpots/<id:table_id>", methods=["GET", "POST"])
@allow(Role.BANKER)
def jackpot(table_id: int) -> ResponseReturnValue:
    source, banker = get_table(reading(), table_id), me()
    name, held = source.name, jackpots_on_offer(reading(), [source])[table_id].grown
    form = JackpotForm(data={"amount": held})
    form.offer(
        table
        for table in list_tables(reading(), only_open=False)
        if table.id != table_id and table.odds_version.odds.terms.jackpot
    )

    def move(session: Session) -> Done:
        amount, reason = form.amount.value, text(form.reason)
        move_jackpot(session, table_id, form.to_table_id, amount, reason, banker, now())
        said = f"Moved {counted(amount, 'chip')} out of the jackpot at {name}."
        return Done(url_for(".overview"), said)

    if done := submit(form, move):
        return done
    if why := why_not(require_movable, reading(), source):
        return go(url_for(".overview"), why, "missed")
    if not held:
        return go(url_for(".overview"), f"The jackpot at {name} holds no chips to move.", "missed")
    intro = (
        f"The jackpot at {name} has grown by {counted(held, 'chip')}. They are the "
        "players' to win, so move them only for a reason that you could give the room."
    )
    return form_page(form, "Move a jackpot's chips", "Move the chips", intro=intro)


@blueprint.post("/games/<id:game_id>/release")
@allow(Role.BANKER)
def release_payout(game_id: int) -> ResponseReturnValue:
    banker, account_id = me(), request.form.get("player", 0, type=int)

    def pay(session: Session) -> Done:
        seat = release(session, game_id, banker, now(), account_id).require_seat(account_id)
        said = f"{seat.name} is paid {counted(seat.payout or 0, 'chip')} for game {game_id}."
        return Done(url_for(".overview"), said)

    return press(pay, back=url_for(".overview"))


@blueprint.route("/games/<id:game_id>/decline/<id:account_id>", methods=["GET", "POST"])
@allow(Role.BANKER)
def decline_payout(game_id: int, account_id: int) -> ResponseReturnValue:
    form, banker = ReasonForm(), me()

    def refuse(session: Session) -> Done:
        decline(session, game_id, account_id, text(form.reason), banker, now())
        return Done(url_for(".overview"), "The win is declined, and the fee returned.")

    if done := submit(form, refuse):
        return done
    game = get_game(reading(), game_id)
    if why := why_not(require_declinable, game, account_id):
        return go(url_for("games.show", game_id=game_id), why, "missed")
    seat = game.require_seat(account_id)
    intro = (
        f"{seat.name} won {seat.payout or 0:,} chips in game {game_id}. They will get only "
        f"their fee of {seat.fee:,} back, and the books will show a declined win. "
    )
    if returned := back_to_jackpot(reading(), game, seat):
        intro += f"The jackpot gets back {returned:,}"
        to_house = (seat.payout or 0) - seat.fee - returned
        intro += f", and the other {to_house:,} go to the house." if to_house > 0 else "."
    else:
        intro += f"The other {(seat.payout or 0) - seat.fee:,} go to the house."
    if game.odds.terms.is_among_players:
        intro += " They are not shared among the other players in the pot."
    if game.uses_real_dice:
        intro += " If the sheet was mistyped, correct it instead: you cannot do so afterwards."
    return form_page(form, "Decline a win", "Decline the win", intro=intro, grave=True)


@blueprint.route("/games/<id:game_id>/void", methods=["GET", "POST"])
@allow(Role.BANKER)
def void(game_id: int) -> ResponseReturnValue:
    form, banker = ReasonForm(), me()

    def stop(session: Session) -> Done:
        void_game(session, game_id, text(form.reason), banker, now())
        return Done(url_for(".overview"), f"Game {game_id} is void, and its fees returned.")

    if done := submit(form, stop):
        return done
    if (game := get_game(reading(), game_id)).is_over:
        ending = "is already void" if game.status is Status.VOID else "was played to its end"
        said = f"Game {game_id} {ending}, so it cannot be voided."
        return go(url_for("games.show", game_id=game_id), said, "missed")
    intro = "This cancels the game, and everyone in it gets their fee back."
    return form_page(form, f"Void game {game_id}", "Void the game", intro=intro, grave=True)
