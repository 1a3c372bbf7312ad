"""Signing up, in and out."""

import secrets
from collections.abc import Callable
from contextlib import suppress

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from werkzeug import Response
from wtforms import PasswordField, StringField
from wtforms.widgets import PasswordInput

from bank.accounts import Person, Role
from bank.accounts.logins import holder_of, open_login
from bank.accounts.names import name_key
from bank.accounts.people import get_account, has_banker, namesake, redeem_code
from bank.accounts.sign_in import Password, authenticate
from bank.accounts.unclaimed import unclaimed_as
from bank.cashier import joining
from bank.games.tablets import find_tablet
from bank.refusals import BadName, NotFound, NotSignedIn
from bank.store.idempotency import Answer, once
from bank.web import auth
from bank.web.actions import NOBODY, attempt, claim_for, form_page, go, local_path, page
from bank.web.auth import public, visitor
from bank.web.context import now, reading, service, store, write
from bank.web.forms.base import Form, text
from bank.words import _

blueprint = Blueprint("sign_in", __name__)

_HOMES = {
    Role.PLAYER: "lobby.tables",
    Role.CASHIER: "desk.counter",
    Role.AUDITOR: "audit.overview",
    Role.BANKER: "house.overview",
}


def new_password_field(label: str, description: str) -> PasswordField:
    """It keeps what was typed when another field is refused."""
    return PasswordField(
        label,
        description=description,
        widget=PasswordInput(hide_value=False),
        render_kw={"autocomplete": "new-password"},
    )


class SignUpForm(Form):
    name = StringField(
        _("Your name"),
        description=_("Other players will see it."),
        render_kw={"autocomplete": "username", "autofocus": True},
    )
    password = new_password_field(
        _("PIN or password"), _("Six digits will do. With it, you can sign in on any phone.")
    )
    code = StringField(
        _("Join code"),
        description=_("It is on the poster, or the cashier can tell you."),
        render_kw={"autocomplete": "off"},
    )


class PinForm(Form):
    password = new_password_field(
        _("Choose a PIN"),
        _("Six digits will do. From now on, you sign in with your name and this."),
    )


class CodeForm(Form):
    name = StringField(_("Your name"), render_kw={"autocomplete": "username"})
    code = StringField(
        _("The code from the cashier"),
        render_kw={"inputmode": "numeric", "autocomplete": "one-time-code"},
    )
    password = new_password_field(
        _("Choose a PIN or password"),
        _(
            "Six digits will do for a player. Staff need 10 characters or more, "
            "and not only digits."
        ),
    )


class SignInForm(Form):
    name = StringField(_("Name"), render_kw={"autocomplete": "username", "autofocus": True})
    password = PasswordField(_("PIN or password"), render_kw={"autocomplete": "current-password"})


def welcome(person: Person, message: str | None = None) -> Response:
    auth.sign_in(person)
    return _onward(person, message)


def _onward(person: Person, message: str | None) -> Response:
    return go(local_path(request.args.get("next")) or url_for(_HOMES[person.role]), message)


def _onward_or_to_add_a_pin(person: Person, message: str) -> Response:
    """Someone who came in with no PIN may go back to type one, which only that page can save."""
    if person.lacks_pin and request.form.get("password"):
        return go(url_for("account.change_password"), message)
    return _onward(person, message)


def welcome_without_pin(form: Form, subject: str, admit: Callable[[Session], Person]) -> Response:
    """`subject` is the name or the card's number. The login is opened with the account, once."""
    token = auth.token_for_form(text(form.key) or secrets.token_urlsafe(), subject)

    def come_in(session: Session) -> Answer:
        open_login(session, admit(session), now(), token=token)
        return {}

    write(lambda session: once(session, claim_for(NOBODY), now(), come_in))
    player = holder_of(reading(), token)
    if player is None:
        raise NotSignedIn(
            _("That account is signed out now. If it is yours, ask the cashier for a code.")
        )
    auth.sign_in_with(token)
    return _onward_or_to_add_a_pin(player, _("Welcome, %(name)s.", name=player.name))


def waiting_for(name: StringField) -> Person | None:
    """The account to lead someone to, if it is why this field was refused."""
    with suppress(BadName):
        return unclaimed_as(reading(), text(name)) if name.errors else None
    return None


@blueprint.get("/")
@public
def home() -> ResponseReturnValue:
    if person := visitor():
        return go(url_for(_HOMES[person.role]))
    if find_tablet(reading(), auth.tablet_key()):
        return go(url_for("tablet.show"))
    return page("sign_in/home.html", is_set_up=has_banker(reading()))


@blueprint.route("/sign-up", methods=["GET", "POST"])
@public
def sign_up() -> ResponseReturnValue:
    form = SignUpForm(data={"code": request.args.get("code")})

    name, is_not = text(form.name), request.form.get("is_not", type=int)

    def admit(session: Session, password: Password | None = None) -> Person:
        return joining.sign_up(session, name, password, text(form.code), now(), is_not)

    def handle() -> Response:
        person = visitor()
        is_back = person and name_key(person.name) == name_key(name)
        if person and is_back and (person.lacks_pin or not form.password.data):
            again = _("You had already signed up, %(name)s.", name=person.name)
            return _onward_or_to_add_a_pin(person, again)
        if not form.password.data:
            return welcome_without_pin(form, name, admit)
        password, is_repeat = Password.choose(text(form.password), Role.PLAYER), True

        def join(session: Session) -> Answer:
            nonlocal is_repeat
            is_repeat = False
            return {"account": admit(session, password).id}

        claim = claim_for(NOBODY)
        joined = write(lambda session: once(session, claim, now(), join))
        if is_repeat:
            # Back leaves this form to the next person at a shared tablet, so the PIN must match.
            address = request.remote_addr or ""
            player = authenticate(store(), name, text(form.password), address, now())
            return welcome(player, _("You had already signed up, %(name)s.", name=player.name))
        player = Person.of(get_account(reading(), joined["account"]))
        return welcome(player, _("Welcome, %(name)s.", name=player.name))

    if done := attempt(form, handle):
        return done
    member = None
    with suppress(BadName):
        member = namesake(reading(), text(form.name)) if form.name.errors else None
    return page("sign_in/sign_up.html", form=form, waiting=waiting_for(form.name), member=member)


@blueprint.route("/sign-in", methods=["GET", "POST"])
@public
def sign_in() -> ResponseReturnValue:
    form = SignInForm(data={"name": request.args.get("name")})

    def handle() -> Response:
        address = request.remote_addr or ""
        return welcome(authenticate(store(), text(form.name), text(form.password), address, now()))

    return attempt(form, handle) or page("sign_in/sign_in.html", form=form)


@blueprint.route("/code", methods=["GET", "POST"])
@public
def use_code() -> ResponseReturnValue:
    form = CodeForm(data={name: request.args.get(name) for name in ("name", "code")})

    def handle() -> Response:
        password, address = (
            Password.choose(text(form.password), Role.PLAYER),
            request.remote_addr or "",
        )
        return welcome(
            redeem_code(store(), text(form.name), text(form.code), password, address, now())
        )

    intro = _("On a new phone, or with no PIN, ask the cashier for a code.")
    return attempt(form, handle) or form_page(
        form, _("Use a code from the cashier"), _("Sign in"), intro=intro
    )


@blueprint.post("/sign-out")
@public
def sign_out() -> ResponseReturnValue:
    if (person := visitor()) and person.lacks_pin and "anyway" not in request.form:
        return go(url_for("account.change_password", leaving="yes"))
    auth.sign_out()
    return go(url_for(".home"))


@blueprint.post("/demo/<role>")
@public
def demo_sign_in(role: str) -> ResponseReturnValue:
    account_id = service().demo_accounts.get(role)
    if account_id is None:
        raise NotFound(_("There is nothing at this address."))
    return welcome(Person.of(get_account(reading(), account_id)))


@blueprint.get("/healthz")
@public
def health() -> ResponseReturnValue:
    store().require_healthy()
    return "ok\n", {"Content-Type": "text/plain"}
