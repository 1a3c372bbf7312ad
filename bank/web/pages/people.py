"""The banker manages staff, roles and erasure."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import RadioField, StringField

from bank.accounts import STAFF, Role
from bank.accounts.membership import change_role, erase, mentions, require_free_to_go
from bank.accounts.people import add_account, get_account, list_staff
from bank.ledger.journal import read_line
from bank.refusals import NotConfirmed, why_not
from bank.web.actions import Done, page, submit
from bank.web.context import now, reading
from bank.web.forms.base import ConfirmedForm, Form, options, text
from bank.web.guards import allow, me
from bank.web.views.entries import Names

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

    if done := submit(form, change):
        return done
    account = get_account(reading(), account_id)
    obstacle = why_not(require_free_to_go, reading(), account)
    return page("banker/person.html", form=form, account=account, obstacle=obstacle)


@blueprint.route("/<id:account_id>/erase", methods=["GET", "POST"])
@allow(Role.BANKER)
def erase_name(account_id: int) -> ResponseReturnValue:
    form, banker = ConfirmedForm(), me()
    chosen = request.form.getlist("reasons", type=int)

    def forget(session: Session) -> Done:
        found = mentions(session, get_account(session, account_id))
        if not form.has_seen([note.entry for note in found]):
            form.form_errors = ["The reasons have changed. Look through them, and send this again."]
            raise NotConfirmed("The banker has not seen these reasons.")
        erase(session, account_id, banker, now(), chosen)
        return Done(url_for("door.home"), "The name is erased.")

    if done := submit(form, forget):
        return done
    account = get_account(reading(), account_id)
    entries = [read_line(reading(), note.entry).entry for note in mentions(reading(), account)]
    form.has_seen([entry.number for entry in entries])
    return page(
        "banker/erase.html",
        form=form,
        account=account,
        entries=entries,
        names=Names(entries),
        chosen=chosen,
        obstacle=why_not(require_free_to_go, reading(), account),
    )
