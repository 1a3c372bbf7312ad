"""The banker manages staff, roles and erasure."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import RadioField, StringField

from bank.accounts import STAFF, Role
from bank.accounts.membership import change_role, erase
from bank.accounts.people import add_account, get_account, list_staff
from bank.web.actions import Done, form_page, page, submit
from bank.web.context import now, reading
from bank.web.forms import Form, options, text
from bank.web.guards import allow, me

blueprint = Blueprint("people", __name__, url_prefix="/people")

_DUTIES = {
    Role.PLAYER: "Player",
    Role.CASHIER: "Cashier: works the desk and scores real dice",
    Role.AUDITOR: "Auditor: reads all the books and changes nothing",
    Role.BANKER: "Banker: everything but playing",
}


class StaffForm(Form):
    name = StringField("Name", render_kw={"autocomplete": "off"})
    role = RadioField(
        "Role", choices=options({role: _DUTIES[role] for role in STAFF}), default=Role.CASHIER.value
    )


class RoleForm(Form):
    role = RadioField("Role", choices=options(_DUTIES))


@blueprint.route("", methods=["GET", "POST"])
@allow(Role.BANKER)
def staff() -> ResponseReturnValue:
    form, banker = StaffForm(), me()

    def appoint(session: Session) -> Done:
        added = add_account(session, text(form.name), Role(form.role.data), None, banker, now())
        return Done(url_for(".person", account_id=added.id))

    return submit(form, appoint) or page(
        "banker/people.html", form=form, staff=list_staff(reading())
    )


@blueprint.route("/<id:account_id>", methods=["GET", "POST"])
@allow(Role.BANKER)
def person(account_id: int) -> ResponseReturnValue:
    form, banker = RoleForm(obj=get_account(reading(), account_id)), me()

    def change(session: Session) -> Done:
        change_role(session, account_id, Role(form.role.data), banker, now())
        back = (
            url_for("door.home")
            if account_id == banker.id
            else url_for(".person", account_id=account_id)
        )
        return Done(back, "The role is changed.")

    return submit(form, change) or page(
        "banker/person.html", form=form, account=get_account(reading(), account_id)
    )


@blueprint.route("/<id:account_id>/erase", methods=["GET", "POST"])
@allow(Role.BANKER)
def erase_name(account_id: int) -> ResponseReturnValue:
    form, banker = Form(), me()

    def forget(session: Session) -> Done:
        erase(session, account_id, banker, now())
        return Done(url_for("door.home"), "The name is erased.")

    if done := submit(form, forget):
        return done
    intro = (
        "Their name goes for good, with any reason that mentions it. They cannot sign in again. "
        "Their entries stay under a number, so the books still check. Old backups are not changed."
    )
    title = f"Erase {get_account(reading(), account_id).name}"
    return form_page(form, title, "Erase the name", intro=intro, grave=True)
