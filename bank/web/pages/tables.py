"""Opening, re-pricing, renaming and closing tables."""

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import BooleanField, RadioField, SelectChoice, SelectField, StringField

from bank.accounts import Role
from bank.odds.limits import MAX_FEE
from bank.rules import Pace
from bank.store.models import OddsVersion, Table
from bank.tables.invitations import invited_to
from bank.tables.managing import (
    LONGEST_TURN_SECONDS,
    MOST_SEATS,
    USUAL_SHARED_SEATS,
    TablePlan,
    change_invited,
    get_table,
    list_tables,
    open_preset,
    open_table,
    pause_room,
    pause_table,
    presets_on_offer,
    rename_table,
    reprice_table,
    require_own_name,
    set_table_open,
    suits,
    unused_name,
    usual_seats,
)
from bank.tables.publishing import get_version, versions
from bank.tables.state import USUAL_TURN_SECONDS
from bank.web.actions import Done, form_page, go, page, press, press_and_return, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading
from bank.web.forms.base import Form, WholeField, options, text
from bank.web.forms.games import InvitedField
from bank.web.forms.money import AmountField, in_money
from bank.web.limits import id_argument
from bank.web.views.figures import payback

blueprint = Blueprint("tables", __name__, url_prefix="/house/tables")


def _published(table: Table | None = None) -> list[SelectChoice]:
    return options(
        {
            each.id: f"{each.odds.name}, version {each.id}: {payback(each.odds)}"
            for each in versions(reading())
            if table is None or suits(table, each.odds)
        }
    )


def _usual_odds(session: Session) -> int | None:
    """The newest, but never a final's, which would give its prize away in every game."""
    tables = list_tables(session, only_open=False)
    finals = {each.odds_version.odds.name for each in tables if each.final_of}
    return next((each.id for each in versions(session) if each.odds.name not in finals), None)


def _left_behind(session: Session, version: OddsVersion) -> list[Table]:
    """Tables on earlier odds of this name, then open ones on other odds of this kind."""
    tables = list_tables(session, only_open=False)
    older = [each for each in tables if each.odds_id < version.id and suits(each, version.odds)]
    namesakes = [each for each in older if each.odds_version.odds.name == version.odds.name]
    alike = [each for each in older if each.odds_version.odds.kind is version.odds.kind]
    return namesakes + [each for each in alike if each.is_open and each not in namesakes]


def _opened(table: Table) -> Done:
    said = f"{table.name} is open. It {payback(table.odds_version.odds)}."
    return Done(url_for("house.overview"), said)


class RenameForm(Form):
    name = StringField("Name of the table")


class RepriceForm(Form):
    fee = AmountField(
        "New cost of a game",
        optional=True,
        offers_notes=False,
        most=MAX_FEE,
        description="Leave it empty to change only the odds.",
    )
    # A phone would cut the return off the end of a drop-down list.
    odds = RadioField("Odds", coerce=int)


class InvitedForm(Form):
    invited = InvitedField("One name to a line.")


class TableForm(Form):
    odds = SelectField("Odds", choices=_published, coerce=int)
    name = StringField("Name of the table")
    uses_real_dice = BooleanField("Real dice: players throw from a cup, and staff keep the score")
    seats = WholeField(
        "Seats",
        most=MOST_SEATS,
        optional=True,
        description="How many people play in one game. With 1, everyone plays a game of their "
        f"own. Left empty, it is {USUAL_SHARED_SEATS} for a pot or real dice, and otherwise 1.",
    )
    pace = RadioField(
        "With more than one seat",
        choices=options(
            {
                Pace.TURNS: "Players take turns",
                Pace.TOGETHER: "Everyone plays at once: better for a crowd",
            }
        ),
        default=Pace.TURNS.value,
    )
    turn_seconds = WholeField(
        "Seconds for each turn",
        least=0,
        most=LONGEST_TURN_SECONDS,
        optional=True,
        description="When time is up, the computer plays the turn. Type 0 for no time limit. "
        f"Left empty, it is {USUAL_TURN_SECONDS} where a game has more than one seat.",
    )
    invited = InvitedField("One name to a line. Leave it empty, and anyone may sit.")

    def plan(self, session: Session) -> TablePlan:
        odds = get_version(session, self.odds.data).odds
        invited = set(self.invited.account_ids(session))
        seats = usual_seats(odds, self.uses_real_dice.data)
        if invited and seats > 1:
            seats = min(max(len(invited), odds.terms.fewest_players), MOST_SEATS)
        return TablePlan(
            text(self.name),
            self.odds.data,
            self.seats.data or seats,
            Pace(self.pace.data),
            self.turn_seconds.data,
            self.uses_real_dice.data,
            invited or None,
        )


@blueprint.route("/new", methods=["GET", "POST"])
@allow(Role.BANKER)
def new() -> ResponseReturnValue:
    odds_id = id_argument("odds")
    name = get_version(reading(), odds_id).odds.name if odds_id else "Main table"
    offered = {"odds": odds_id or _usual_odds(reading()), "name": unused_name(reading(), name)}
    form, banker = TableForm(data=offered), me()
    if not form.odds.choices:
        return go(url_for("odds.shelf"), "First choose the odds that the table will offer.")

    def open_it(session: Session) -> Done:
        table = open_table(session, form.plan(session), banker, now())
        require_own_name(session, table)
        return _opened(table)

    if done := submit(form, open_it):
        return done
    if not odds_id:
        return page("banker/new_table.html", form=form)
    version = get_version(reading(), odds_id)
    tables = _left_behind(reading(), version)
    return page("odds/offer.html", form=form, version=version, tables=tables)


@blueprint.post("/preset")
@allow(Role.BANKER)
def from_preset() -> ResponseReturnValue:
    banker, slug = me(), request.form.get("preset", "")
    odds = (presets_on_offer(reading()).get(slug) or abort(404)).odds
    uses_real_dice = request.form.get("dice") == "real"

    def open_it(session: Session) -> Done:
        return _opened(open_preset(session, odds, banker, now(), uses_real_dice=uses_real_dice))

    # Risky odds are refused here, since the lab is where a risk is shown and accepted.
    return press(open_it, back=url_for("lab.begin", preset=slug))


@blueprint.route("/<id:table_id>/odds", methods=["GET", "POST"])
@allow(Role.BANKER)
def reprice(table_id: int) -> ResponseReturnValue:
    table = get_table(reading(), table_id)
    form, banker, name = RepriceForm(data={"odds": table.odds_id}), me(), table.name
    form.odds.choices = _published(table)

    def change(session: Session) -> Done:
        changed = reprice_table(session, table_id, form.odds.data, banker, now(), form.fee.value)
        version = changed.odds_version
        message = f"{name} has its new odds. It {payback(version.odds)}."
        if fee := form.fee.chips(session, now()):
            message = f"A game at {name} now costs {in_money(fee)}. It {payback(version.odds)}."
        if "offered" in request.form and _left_behind(session, version):
            return Done(url_for(".new", odds=version.id), message)
        return Done(url_for("house.overview"), message)

    intro = "Anyone who has already paid keeps the odds that they were shown."
    return submit(form, change) or form_page(
        form, f"Change the fee or odds at {name}", "Change the table", intro=intro
    )


@blueprint.route("/<id:table_id>/name", methods=["GET", "POST"])
@allow(Role.BANKER)
def rename(table_id: int) -> ResponseReturnValue:
    name = get_table(reading(), table_id).name
    form, banker = RenameForm(data={"name": name}), me()

    def change(session: Session) -> Done:
        table = rename_table(session, table_id, text(form.name), banker)
        require_own_name(session, table)
        return Done(url_for("house.overview"), f"The table is now called {table.name}.")

    return submit(form, change) or form_page(form, f"Rename {name}", "Rename the table")


@blueprint.route("/<id:table_id>/invited", methods=["GET", "POST"])
@allow(Role.BANKER)
def invite(table_id: int) -> ResponseReturnValue:
    name, banker = get_table(reading(), table_id).name, me()
    listed = "\n".join(player.name for player in invited_to(reading(), table_id))
    form = InvitedForm(data={"invited": listed})

    def change(session: Session) -> Done:
        change_invited(session, table_id, form.invited.account_ids(session), banker)
        return Done(url_for("house.overview"), f"The list for {name} is saved.")

    intro = "Only they may sit. Anyone who has already paid keeps their seat."
    return submit(form, change) or form_page(
        form, f"Invited to {name}", "Save the list", intro=intro
    )


@blueprint.post("/<id:table_id>/open")
@allow(Role.BANKER)
def open_or_close(table_id: int) -> ResponseReturnValue:
    banker, back = me(), url_for("house.overview")

    def switch(session: Session) -> Done:
        table = set_table_open(session, table_id, request.form.get("open") == "yes", banker)
        require_own_name(session, table)
        return Done(back, f"{table.name} is {'open' if table.is_open else 'closed'}.")

    return press(switch, back)


@blueprint.post("/<id:table_id>/pause")
@allow(Role.BANKER)
def pause(table_id: int) -> ResponseReturnValue:
    banker, is_paused = me(), request.form.get("paused") == "yes"
    return press_and_return(
        lambda session: pause_table(session, table_id, is_paused, banker, now()),
        url_for("house.overview"),
    )


@blueprint.post("/pause")
@allow(Role.BANKER)
def pause_all() -> ResponseReturnValue:
    banker, is_paused = me(), request.form.get("paused") == "yes"
    return press_and_return(
        lambda session: pause_room(session, is_paused, banker, now()), url_for("house.overview")
    )
