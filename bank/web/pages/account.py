"""A person's own account."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from wtforms import PasswordField

from bank.accounts import Role
from bank.accounts.people import add_pin, set_password
from bank.accounts.sign_in import Password, authenticate
from bank.ledger.journal import read_line
from bank.refusals import NotAllowed, WrongPassword
from bank.web.actions import attempt, form_page, go, page
from bank.web.auth import allow, me, signed_in
from bank.web.context import now, reading, store, write
from bank.web.forms.base import Form, text
from bank.web.pages.sign_in import PinForm, new_password_field, welcome
from bank.web.responses import receipt_download
from bank.web.views.journal import statement_page
from bank.web.views.rulings import is_on_statement_of
from bank.words import _

blueprint = Blueprint("account", __name__)


class PasswordForm(Form):
    old_password = PasswordField(
        _("Current PIN or password"), render_kw={"autocomplete": "current-password"}
    )
    password = new_password_field(
        _("New PIN or password"), _("Your other devices will be signed out.")
    )


@blueprint.get("/statement")
@allow(Role.PLAYER)
def statement() -> ResponseReturnValue:
    return page("player/statement.html", journal=statement_page(me().id))


@blueprint.get("/statement/<id:number>/receipt.json")
@allow(Role.PLAYER)
def receipt(number: int) -> ResponseReturnValue:
    if not is_on_statement_of(me(), read_line(reading(), number).entry):
        raise NotAllowed(_("That entry is not on your statement."))
    return receipt_download(number)


@blueprint.route("/password", methods=["GET", "POST"])
@signed_in
def change_password() -> ResponseReturnValue:
    if me().lacks_pin:
        return _add_pin()
    form, person = PasswordForm(), me()

    def handle() -> Response:
        password = Password.choose(text(form.password), person.role)
        address = request.remote_addr or ""
        try:
            holder = authenticate(store(), person.name, text(form.old_password), address, now())
        except WrongPassword:
            raise WrongPassword(
                _("That is not your current PIN or password."), "old_password"
            ) from None
        write(lambda session: set_password(session, person.id, password))
        return welcome(holder, _("Your new PIN or password is saved."))

    return attempt(form, handle) or form_page(form, _("Change your password"), _("Change it"))


def _add_pin() -> ResponseReturnValue:
    form, player, is_leaving = PinForm(), me(), "leaving" in request.args

    def handle() -> Response:
        password = Password.choose(text(form.password), player.role)
        write(lambda session: add_pin(session, player.id, password))
        if is_leaving:
            return go(url_for("sign_in.home"), _("Your PIN is saved, and you are signed out."))
        return welcome(player, _("Your PIN is saved."))

    return attempt(form, handle) or page("sign_in/add_pin.html", form=form, is_leaving=is_leaving)
