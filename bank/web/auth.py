"""Who may use which route. A route that does not say is closed to everyone."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import flask_login
from flask import Flask, Request, current_app, request, session
from flask.sessions import SecureCookieSessionInterface
from itsdangerous import BadData

from bank.accounts import Person, Role
from bank.accounts.logins import close_login, holder_of, open_login
from bank.fairness import sha256_hex
from bank.refusals import NotAllowed, NotSignedIn, SomeoneElsesForm, TryAgain
from bank.store.trouble import BOOKS_WENT_BACK
from bank.web.context import now, reading, service, write
from bank.web.extensions import login_manager
from bank.words import _

View = TypeVar("View", bound=Callable[..., Any])

_ALLOWED = "allowed_roles"


def allow(*roles: Role) -> Callable[[View], View]:
    def mark(view: View) -> View:
        setattr(view, _ALLOWED, roles)
        return view

    return mark


public = allow()
signed_in = allow(*Role)


def allowed_roles(view: Callable[..., Any]) -> tuple[Role, ...] | None:
    """Empty for a public route, and None for one with no guard."""
    return getattr(view, _ALLOWED, None)


@dataclass(frozen=True)
class _User(flask_login.UserMixin):  # type: ignore[misc]  # Flask-Login ships no types.
    person: Person
    token: str

    def get_id(self) -> str:
        return self.token


def is_api_request() -> bool:
    return request.path.startswith("/api/")


def visitor() -> Person | None:
    """Pages know people only by their cookie. The API, whose session is always empty, by token."""
    user = flask_login.current_user._get_current_object()
    return user.person if isinstance(user, _User) else None


def me() -> Person:
    person = visitor()
    if person is None:
        how = "Send a valid token, as `Authorization: Bearer TOKEN`."
        raise NotSignedIn(how if is_api_request() else _("Sign in first."))
    return person


def sign_in(person: Person) -> None:
    sign_out()
    token = write(lambda session: open_login(session, person, now()))
    _keep(person, token)


def sign_in_with(token: str) -> None:
    """For a login that its use case has opened."""
    if visitor() and flask_login.current_user.token == token:
        return
    sign_out()
    if person := holder_of(reading(), token):
        _keep(person, token)


def token_for_form(key: str, subject: str) -> str:
    """The same whenever this browser sends this form. So a double tap finds the login that the
    first tap opened, and a form that is sent again after signing out finds none."""
    return sha256_hex(repr((session.get("csrf_token"), key, subject)).encode())


def _keep(person: Person, token: str) -> None:
    session.permanent = True
    flask_login.login_user(_User(person, token))


def sign_out() -> None:
    if visitor():
        token = flask_login.current_user.token
        write(lambda session: close_login(session, token))
    flask_login.logout_user()


def become_tablet(key: str) -> None:
    sign_out()
    session.permanent, session["tablet"] = True, key


def tablet_key() -> str:
    """Empty on a device that has never been a table's tablet."""
    return str(session.get("tablet", ""))


def login_in(app: Flask, cookie: str | None) -> str | None:
    """The token in a session cookie, for a stream, which is no request of Flask's."""
    signer = cast(SecureCookieSessionInterface, app.session_interface).get_signing_serializer(app)
    with suppress(BadData):
        return signer.loads(cookie).get("_user_id") if signer and cookie else None
    return None


def _load_user(token: str) -> _User | None:
    person = holder_of(reading(), token)
    return _User(person, token) if person else None


def _load_bearer(sent: Request) -> _User | None:
    scheme, _space, token = sent.headers.get("Authorization", "").partition(" ")
    if not is_api_request() or scheme.lower() != "bearer":
        return None
    person = holder_of(reading(), token.strip(), for_api=True)
    return _User(person, token) if person else None


def _guard() -> None:
    if request.endpoint in (None, "static"):
        return
    if service().store.is_waiting and request.blueprint not in ("setup", "restoring"):
        raise TryAgain(BOOKS_WENT_BACK)
    roles = allowed_roles(current_app.view_functions[str(request.endpoint)])
    if roles is None:
        raise NotAllowed(_("This page is closed."))
    _require_own_form()
    if roles:
        me().require(*roles)


def _require_own_form() -> None:
    """A form names the person that it was drawn for. One drawn for nobody, anyone may send."""
    if request.method != "POST" or is_api_request() or not (person := visitor()):
        return
    if request.form.get("for", "") not in ("", str(person.id)):
        raise SomeoneElsesForm(
            _(
                "That form was opened by someone else, and %(name)s is signed in now. "
                "Nothing was done.",
                name=person.name,
            )
        )


def install(app: Flask) -> None:
    login_manager.user_loader(_load_user)
    login_manager.request_loader(_load_bearer)
    app.before_request(_guard)
