"""Running a use case for a form or a button: once, with any refusal shown where it belongs."""

import json
import secrets
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, NamedTuple

from flask import flash, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from werkzeug import Response

from bank.fairness import sha256_hex
from bank.refusals import KeyReused, Refusal
from bank.store.idempotency import Claim, once
from bank.web.context import now, write
from bank.web.errors import status_of
from bank.web.forms import Form
from bank.web.guards import visitor


class Done(NamedTuple):
    """Where to go next, and what to say there."""

    url: str
    message: str | None = None


UseCase = Callable[[Session], Done]


def go(url: str, message: str | None = None, category: str = "done") -> Response:
    if message:
        flash(message, category)
    return redirect(url, HTTPStatus.SEE_OTHER)


def perform(use_case: UseCase) -> Response:
    claim = _claim()
    answer = write(lambda session: once(session, claim, now(), lambda s: use_case(s)._asdict()))
    return go(**answer)


def _claim() -> Claim | None:
    person, key = visitor(), request.form.get("key")
    if person is None or not key:
        return None
    # A quick hash of a password would be easy to crack, so passwords stay out.
    fields = [
        field
        for field in request.form.items(multi=True)
        if field[0] != "csrf_token" and "password" not in field[0]
    ]
    return Claim(person.id, key, sha256_hex(json.dumps([request.path, fields]).encode()))


def press(use_case: UseCase, back: str) -> Response:
    """For a button: there is nothing typed to keep, so a refusal is shown on the page behind."""
    try:
        return perform(use_case)
    except Refusal as refusal:
        return go(back, refusal.message, "refused")


def press_and_return(
    use_case: Callable[[Session], object], back: str, message: str | None = None
) -> Response:
    """For a button that leads back to the same page either way."""

    def run(session: Session) -> Done:
        use_case(session)
        return Done(back, message)

    return press(run, back)


def submit(form: Form, use_case: UseCase) -> Response | None:
    """None means that the form should be shown, with what was typed and any messages."""
    return attempt(form, lambda: perform(use_case))


def attempt(form: Form, handle: Callable[[], Response]) -> Response | None:
    """Like `submit`, for a form with slow work to do before its transaction."""
    if request.method != "POST":
        return None
    g.status = HTTPStatus.UNPROCESSABLE_ENTITY
    if not form.validate():
        return None
    try:
        return handle()
    except KeyReused:
        form.key.data = secrets.token_urlsafe()
        form.form_errors = ["This form was already sent once. To do this as well, send it again."]
    except Refusal as refusal:
        form.refuse(refusal)
        # A 401 would make some browsers ask for a password themselves.
        if status_of(refusal) is not HTTPStatus.UNAUTHORIZED:
            g.status = status_of(refusal)
    return None


def page(template: str, status: int | None = None, **values: Any) -> ResponseReturnValue:
    return render_template(template, **values), status or g.get("status", HTTPStatus.OK)


def form_page(form: Form, title: str, label: str, **values: Any) -> ResponseReturnValue:
    return page("form.html", form=form, title=title, label=label, **values)
