"""The banker manages staff, names, roles and erasure."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import RadioField, StringField

from bank.accounts import STAFF, Role
from bank.accounts.duty import members_on_duty, require_fit_for_duty
from bank.accounts.membership import change_role, erase, mentions, rename, require_free_to_go
from bank.accounts.merged_accounts import former_names, heir_of
from bank.accounts.people import add_account, get_account, list_staff
from bank.ledger.journal import read_line
from bank.refusals import NotConfirmed, why_not
from bank.tables.state import touch_room
from bank.web.actions import Done, form_page, go, page, submit
from bank.web.auth import allow, me
from bank.web.bidi import isolated
from bank.web.context import now, reading
from bank.web.forms.base import ConfirmedForm, Form, options, text
from bank.web.views.journal import Names

blueprint = Blueprint("people", __name__, url_prefix="/people")

_DUTIES = {
    Role.PLAYER: "Player",
    Role.CASHIER: "Cashier: works the desk and scores real dice",
    Role.AUDITOR: "Auditor: reads all the books and changes nothing",
    Role.BANKER: "Banker: runs the bank, and cannot play",
}


class StaffForm(Form):
    name = StringField("Name", render_kw={"autocomplete": "off"})
    role = RadioField(
        "Role", choices=options({role: _DUTIES[role] for role in STAFF}), default=Role.CASHIER.value
    )


class NameForm(Form):
    name = StringField("New name", render_kw={"autocomplete": "off", "autofocus": True})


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
        "banker/people.html",
        form=form,
        staff=list_staff(reading()),
        on_duty=members_on_duty(reading()),
    )


@blueprint.route("/<id:account_id>", methods=["GET", "POST"])
@allow(Role.BANKER)
def person(account_id: int) -> ResponseReturnValue:
    if (heir := heir_of(reading(), account_id)) != account_id:
        return go(url_for(".person", account_id=heir))
    form, banker = RoleForm(obj=get_account(reading(), account_id)), me()

    def change(session: Session) -> Done:
        change_role(session, account_id, Role(form.role.data), banker, now())
        back = (
            url_for("sign_in.home")
            if account_id == banker.id
            else url_for(".person", account_id=account_id)
        )
        return Done(back, "The role is changed.")

    if done := submit(form, change):
        return done
    account = get_account(reading(), account_id)
    obstacle = why_not(require_free_to_go, reading(), account)
    return page(
        "banker/person.html",
        form=form,
        account=account,
        obstacle=obstacle,
        no_duty=why_not(require_fit_for_duty, reading(), account),
        former_names=former_names(reading(), account_id),
    )


@blueprint.route("/<id:account_id>/name", methods=["GET", "POST"])
@allow(Role.BANKER)
def change_name(account_id: int) -> ResponseReturnValue:
    account, banker = get_account(reading(), account_id), me()
    form, title = NameForm(obj=account), f"Rename {isolated(account.name)}"

    def change(session: Session) -> Done:
        renamed = rename(session, account_id, text(form.name), banker, now())
        touch_room(session)
        theirs = url_for(".person", account_id=account_id)
        return Done(theirs, f"Renamed. They now sign in as {renamed.name}.")

    intro = "Their chips, games and PIN stay as they are. The journal notes the old name."
    return submit(form, change) or form_page(form, title, "Rename them", intro=intro)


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
        return Done(url_for("sign_in.home"), "The name is erased.")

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
