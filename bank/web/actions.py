"""Running a use case for a form or a button: once, with any refusal shown where it belongs."""

import json
import re
import secrets
from collections.abc import Callable
from datetime import datetime
from http import HTTPStatus
from typing import Any, NamedTuple, cast

from flask import flash, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from werkzeug import Response

from bank.fairness import sha256_hex
from bank.refusals import KeyReused, Refusal
from bank.store.idempotency import Answer, Claim, once
from bank.web.auth import me
from bank.web.context import now, settings, write
from bank.web.errors import status_of
from bank.web.forms.base import Form
from bank.web.languages import said
from bank.words import _


class Done(NamedTuple):
    """Where to go next, and what to say there."""

    url: str
    message: str | None = None


UseCase = Callable[[Session], Done]
# Holds the keys of forms that are sent before there is an account.
NOBODY = 0


def tell(message: str, category: str = "done") -> None:
    """On the next page. That may be one of the banker's, so the English is kept too."""
    wordings = list(dict.fromkeys([str(message), said(message)]))
    flash(cast(str, wordings), category)


def go(url: str, message: str | None = None, category: str = "done") -> Response:
    if message:
        tell(message, category)
    return redirect(url, HTTPStatus.SEE_OTHER)


def here() -> str:
    """The address of the page that the visitor is on, even when they ask for a part of it."""
    own = request.script_root + request.full_path.rstrip("?")
    return local_path(request.args.get("on")) or own


def local_path(wanted: str | None) -> str | None:
    """Only a path on this site: browsers read //host and /\\host as another site."""
    is_local = re.fullmatch(r"/(?!/)[\w/?&=%.+,~!$'()*:;@-]*", wanted or "", re.ASCII)
    return wanted if is_local else None


def perform(use_case: UseCase) -> Response:
    """A repeat of a form leads where the first sending did, and says that it did nothing new."""
    claim, is_repeat = claim_for(me().id), True

    def run(session: Session) -> Answer:
        nonlocal is_repeat
        is_repeat = False
        return use_case(session)._asdict() | {"at": now().isoformat()}

    answer = write(lambda session: once(session, claim, now(), run))
    if is_repeat:
        return go(answer["url"], _already_done(answer.get("at")), "repeated")
    return go(answer["url"], answer["message"])


def _already_done(at: str | None) -> str:
    """A key that was saved before an upgrade has no time."""
    if not at:
        return _("That was already done, so it was not done again.")
    time = f"{datetime.fromisoformat(at).astimezone(settings().zone):%H:%M}"
    return _("That was already done at %(time)s, so it was not done again.", time=time)


def claim_for(account_id: int) -> Claim | None:
    if not (key := request.form.get("key")):
        return None
    # A quick hash of a password would be easy to crack, so passwords stay out.
    fields = [
        field
        for field in request.form.items(multi=True)
        if field[0] not in ("csrf_token", "for") and "password" not in field[0]
    ]
    return Claim(account_id, key, sha256_hex(json.dumps([request.path, fields]).encode()))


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
    if "undecided" in request.form:
        form.form_errors = [_("Nothing is done yet. Press one of the two buttons below.")]
        return None
    try:
        return handle()
    except KeyReused:
        form.key.data = secrets.token_urlsafe()
        form.form_errors = [
            _("This form was already sent once. To do this as well, send it again.")
        ]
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
