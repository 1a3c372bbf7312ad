"""Seating players from the desk, and scoring real dice."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import RadioField, SelectField, StringField

from bank.accounts import DESK, Person, Role
from bank.accounts.people import find_players
from bank.cashier.joining import Admitted, Arrival, admit, player_called
from bank.cashier.transfers import Method
from bank.games.entering import has_enough_players, leave
from bank.games.real_dice import (
    confirm_sheets,
    correct_sheets,
    enter_frame,
    enter_sheet,
    is_correctable,
    next_to_score,
    sheet_at,
    sheets_of,
    undo_frame,
)
from bank.games.records import read_record
from bank.games.storing import get_game, lock_game
from bank.games.tablets import tables_with_tablets
from bank.odds import Odds
from bank.refusals import ImpossibleFrame, NotConfirmed, NotEnoughChips, RealDice, StaleMove
from bank.rules import FrameResult, Point
from bank.store.models import Hold, Status, Table
from bank.tables.managing import list_tables, odds_on_offer
from bank.tables.publishing import price_ahead
from bank.web.actions import Done, go, page, press_and_return, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading
from bank.web.forms.base import ConfirmedForm, ReasonForm, WholeField, options, text
from bank.web.forms.games import SheetForm, boxes, only_fee
from bank.web.forms.money import METHODS, AmountField, chips_in
from bank.web.languages import said
from bank.web.limits import id_argument
from bank.web.pages.live import follow
from bank.web.pages.sign_in import waiting_for
from bank.web.views.rulings import changes_between
from bank.words import _, joined

blueprint = Blueprint("scoring", __name__, url_prefix="/desk")
_NO_TABLE = 0


class SeatForm(ConfirmedForm):
    name = StringField(
        _("Name"),
        description=_("A new name, or one from the list."),
        render_kw={"list": "players", "autocomplete": "off"},
    )
    amount = AmountField(
        _("Amount to buy"), optional=True, description=_("Leave it empty if they buy no chips.")
    )
    method = RadioField(_("Paid by"), choices=options(METHODS), default=Method.CASH.value)
    table = SelectField(_("Table"), coerce=int)
    fee = WholeField(
        _("Fee in chips"), optional=True, description=_("Leave it empty for the table's usual fee.")
    )

    @property
    def arrival(self) -> Arrival:
        method = Method(self.method.data)
        return Arrival(text(self.name), self.amount.value, method, self.table.data, self.fee.value)


class CorrectionForm(ReasonForm, ConfirmedForm):
    pass


def _usual_fee(odds: Odds) -> int:
    return min(max(10, odds.min_fee), odds.max_fee)


def _table_choice(table: Table, fee: int, has_tablet: bool) -> str:
    if table.uses_real_dice:
        return _("%(table)s (real dice), fee %(fee)s", table=table.name, fee=fee)
    if has_tablet:
        return _("%(table)s (tablet), fee %(fee)s", table=table.name, fee=fee)
    return _("%(table)s, fee %(fee)s", table=table.name, fee=fee)


def _is_in_doubt(arrival: Arrival, found: Person, is_walk_in: bool) -> bool:
    """A second Sam's money must not go to the first Sam. Only a seat for a name from the list
    needs no question."""
    return is_walk_in or bool(arrival.buy_in) or not arrival.table_id or arrival.name != found.name


def _admit(session: Session, arrival: Arrival, actor: Person) -> Admitted:
    """Someone who buys nothing and cannot pay needs an amount, not another fee."""
    try:
        return admit(session, arrival, actor, now())
    except NotEnoughChips as refusal:
        if arrival.buy_in:
            raise
        advice = _("Type an amount, or choose “No table yet”.")
        raise NotEnoughChips(joined([refusal.message, advice]), "amount") from None


@blueprint.route("/walk-in", methods=["GET", "POST"], endpoint="walk_in")
@blueprint.route("/seat", methods=["GET", "POST"])
@allow(*DESK)
def seat() -> ResponseReturnValue:
    tables = sorted(list_tables(reading()), key=lambda table: not table.uses_real_dice)
    is_walk_in = request.endpoint == "scoring.walk_in"
    # Elsewhere the computer would play for a walk-in, which nobody should get unasked.
    first = next((each.id for each in tables if each.uses_real_dice or not is_walk_in), _NO_TABLE)
    wanted = id_argument("table") or first
    fee = id_argument("fee") or None
    usual = {each: _usual_fee(odds) for each, odds in odds_on_offer(reading(), tables).items()}
    form, actor = (
        SeatForm(data={"name": request.args.get("name"), "table": wanted, "fee": fee}),
        me(),
    )
    tablets = tables_with_tablets(reading())
    names = {
        each.id: said(_table_choice(each, usual[each.id], each.id in tablets)) for each in tables
    }
    form.table.choices = options(names | {_NO_TABLE: said(_("No table yet"))})
    if request.method == "POST" and not request.form.get("fee", "").strip():
        form.fee.data = usual.get(form.table.data)

    for table in tables:
        if table.id == form.table.data and request.method == "POST":
            price_ahead(reading(), table.odds_id, table.odds_version.odds, form.fee.data)
    known: Person | None = None

    def serve(session: Session) -> Done:
        nonlocal known
        found = player_called(session, form.arrival.name)
        is_chosen = not is_walk_in and found and request.args.get("name") == found.name
        is_asked = found and not is_chosen and _is_in_doubt(form.arrival, found, is_walk_in)
        if found and is_asked and not form.has_seen(found.id):
            known = found
            raise NotConfirmed("The cashier has not said that this is the same person.")
        player, is_new, bought, game = _admit(session, form.arrival, actor)
        form.amount.chips(session, now())
        news: list[str] = [_("%(name)s is a new player.", name=player.name)] if is_new else []
        if not (is_new or is_chosen or is_asked):
            news.append(_("%(name)s already had an account.", name=player.name))
        news += [chips_in(bought)] if bought else []
        if game is None:
            return Done(url_for("desk.player", account_id=player.id), joined(news))
        news.append(_("%(name)s is seated.", name=player.name))
        return Done(url_for(".sheets", game_id=game.id), joined(news))

    return submit(form, serve) or page(
        "desk/seat.html",
        form=form,
        players=find_players(reading(), most=200),
        known=known,
        waiting=waiting_for(form.name),
    )


@blueprint.post("/games/<id:game_id>/unseat/<id:account_id>")
@allow(*DESK)
def unseat(game_id: int, account_id: int) -> ResponseReturnValue:
    actor, back = me(), url_for(".sheets", game_id=game_id)
    return press_and_return(lambda session: leave(session, game_id, account_id, actor, now()), back)


@blueprint.get("/games/<id:game_id>")
@allow(*DESK)
def sheets(game_id: int) -> ResponseReturnValue:
    follow(f"game-{game_id}")
    game = get_game(reading(), game_id)
    if game.is_over or not game.uses_real_dice:
        return go(url_for("games.show", game_id=game_id))
    if game.status is Status.GATHERING:
        return page(
            "desk/seating.html",
            game=game,
            may_start=has_enough_players(game),
            agreed_fee=only_fee(game),
            form=SeatForm(
                data={"fee": game.seats[-1].fee if game.seats else _usual_fee(game.odds)}
            ),
            players=find_players(reading(), most=200),
        )
    found, chosen = sheets_of(game), id_argument("seat")
    if not chosen or chosen not in found or found[chosen].is_full:
        chosen = next_to_score(game)
    points = found[chosen].declarable if chosen is not None else ()
    point = next((each for each in points if each == request.args.get("point")), None)
    return page(
        "desk/scoring.html",
        game=game,
        sheets=found,
        seat=chosen,
        point=point,
        boxes=boxes(game.odds.rules),
    )


@blueprint.post("/games/<id:game_id>")
@allow(*DESK)
def score(game_id: int) -> ResponseReturnValue:
    actor, sent = me(), request.form
    version = sent.get("version", -1, type=int)

    def note(session: Session) -> None:
        if "undo" in sent:
            undo_frame(session, game_id, version, actor, now())
        elif "confirm" in sent:
            confirm_sheets(session, game_id, version, actor, now())
        elif point := sent.get("point", type=Point):
            result = FrameResult(point, sent.get("count", -1, type=int))
            enter_frame(
                session, game_id, version, sent.get("seat", -1, type=int), result, actor, now()
            )
        else:
            raise ImpossibleFrame(_("Choose a point first."))

    return press_and_return(note, url_for(".sheets", game_id=game_id))


@blueprint.route("/games/<id:game_id>/sheets/<id:seat>", methods=["GET", "POST"])
@allow(*DESK)
def whole_sheet(game_id: int, seat: int) -> ResponseReturnValue:
    actor, game, back = me(), get_game(reading(), game_id), url_for(".sheets", game_id=game_id)
    sheet = sheet_at(game, seat)
    form = SheetForm(sheet)

    def copy_in(session: Session) -> Done:
        """Only a change to this sheet makes the form stale, so two scorers can share a pile."""
        locked = lock_game(session, game_id)
        locked.require_unfinished()
        if not form.has_seen(sheet_at(locked, seat).frames):
            raise StaleMove(
                _(
                    "This sheet has changed since you opened it, so nothing was entered. "
                    "To replace what it holds now, send it again."
                )
            )
        entered = enter_sheet(session, game_id, locked.version, seat, form.counts, actor, now())
        total = sheet_at(entered, seat).total
        return Done(back, _("The sheet is entered, with a total of %(total)s.", total=total))

    if done := submit(form, copy_in):
        return done
    if not form.errors:
        if game.status is not Status.PLAYING or not game.uses_real_dice:
            return go(back)
        form.has_seen(sheet.frames)
    return page("desk/whole_sheet.html", form=form, game=game, seat=seat, sheet=sheet)


@blueprint.route("/games/<id:game_id>/correct", methods=["GET", "POST"])
@allow(Role.BANKER)
def correct(game_id: int) -> ResponseReturnValue:
    form, banker, game = CorrectionForm(), me(), get_game(reading(), game_id)
    if not game.uses_real_dice:
        raise RealDice("The computer threw this game's dice, so its sheets cannot be changed.")
    found = sheets_of(game)
    counts = {
        (seat, point): request.form.get(f"{seat}-{point}", count, type=int)
        for seat, sheet in found.items()
        for point, count in sheet.frames
    }

    changes: list[str] = []

    def put_right(session: Session) -> Done:
        """Tried and rolled back, until the banker has seen just what it would do."""
        held = [
            seat.number for seat in lock_game(session, game_id).seats if seat.hold is Hold.WAITING
        ]
        before = read_record(session, game_id)
        corrected = correct_sheets(session, game_id, counts, text(form.reason), banker, now())
        changes.extend(changes_between(game, before, read_record(session, game_id)))
        changes.extend(
            f"{seat.name}: no longer held, and paid {seat.payout:,}"
            for seat in corrected.seats
            if seat.number in held
        )
        if not form.has_seen(changes):
            raise NotConfirmed("The banker has not seen these changes.")
        return Done(url_for("games.show", game_id=game_id), "The difference is booked.")

    if done := submit(form, put_right):
        return done
    if not is_correctable(game):
        why_not = "Only a finished game with no win declined can be corrected."
        return go(url_for("games.show", game_id=game_id), why_not, "refused")
    return page(
        "banker/correct_sheets.html",
        form=form,
        game=game,
        sheets=found,
        counts=counts,
        changes=changes,
        boxes=boxes(game.odds.rules),
    )
