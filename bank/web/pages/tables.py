"""Opening, re-pricing and closing tables."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import SelectField, StringField

from bank.accounts import Role
from bank.tables.offers import TablePlan, get_table, open_table, reprice_table, set_table_open
from bank.tables.publishing import versions
from bank.web.actions import Done, form_page, go, press, submit
from bank.web.context import reading
from bank.web.forms import Form, text
from bank.web.guards import allow, me
from bank.web.routing import id_argument

blueprint = Blueprint("tables", __name__, url_prefix="/house/tables")


def _published() -> list[tuple[int, str]]:
    return [(each.id, f"{each.odds.name} (version {each.id})") for each in versions(reading())]


class RepriceForm(Form):
    odds = SelectField("Odds", choices=_published, coerce=int)


class TableForm(RepriceForm):
    name = StringField("Name of the table", default="Main table")


@blueprint.route("/new", methods=["GET", "POST"])
@allow(Role.BANKER)
def new() -> ResponseReturnValue:
    form, banker = TableForm(data={"odds": id_argument("odds")}), me()
    if not form.odds.choices:
        return go(url_for("odds.shelf"), "First choose the odds that the table will offer.")

    def open_it(session: Session) -> Done:
        table = open_table(session, TablePlan(text(form.name), form.odds.data), banker)
        return Done(url_for("house.overview"), f"{table.name} is open.")

    return submit(form, open_it) or form_page(form, "Open a table", "Open the table")


@blueprint.route("/<id:table_id>/odds", methods=["GET", "POST"])
@allow(Role.BANKER)
def reprice(table_id: int) -> ResponseReturnValue:
    table = get_table(reading(), table_id)
    form, banker, name = RepriceForm(data={"odds": table.odds_id}), me(), table.name

    def change(session: Session) -> Done:
        reprice_table(session, table_id, form.odds.data, banker)
        return Done(url_for("house.overview"), f"{name} has its new odds.")

    intro = "Anyone who has already paid keeps the odds that they were shown."
    return submit(form, change) or form_page(
        form, f"Re-price {name}", "Use these odds", intro=intro
    )


@blueprint.post("/<id:table_id>/open")
@allow(Role.BANKER)
def open_or_close(table_id: int) -> ResponseReturnValue:
    banker, back = me(), url_for("house.overview")

    def switch(session: Session) -> Done:
        table = set_table_open(session, table_id, request.form.get("open") == "yes", banker)
        return Done(back, f"{table.name} is {'open' if table.is_open else 'closed'}.")

    return press(switch, back)
