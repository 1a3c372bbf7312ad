"""A player works the desk for a night."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from werkzeug import Response
from wtforms import StringField

from bank.accounts import Role
from bank.accounts.duty import end_duty, issue_desk_code, open_desk
from bank.accounts.people import get_account
from bank.tables.state import touch_room
from bank.web.actions import Done, attempt, form_page, go, page, press
from bank.web.auth import allow, me, public, sign_in_with, visitor
from bank.web.context import now, reading, store
from bank.web.forms.base import Form, text
from bank.words import _

blueprint = Blueprint("duty", __name__)


class DeskCodeForm(Form):
    name = StringField(_("Your name"), render_kw={"autocomplete": "off"})
    code = StringField(
        _("The desk code from the banker"),
        render_kw={"inputmode": "numeric", "autocomplete": "one-time-code"},
    )


@blueprint.route("/people/<id:account_id>/duty", methods=["GET", "POST"])
@allow(Role.BANKER)
def begin(account_id: int) -> ResponseReturnValue:
    """The code is shown once and never stored, so Back or a repeat leads to the person instead."""
    banker, issued, theirs = me(), [], url_for("people.person", account_id=account_id)
    if request.method == "GET":
        return go(theirs)

    def issue(session: Session) -> Done:
        issued.append(issue_desk_code(session, account_id, banker, now()))
        touch_room(session)
        return Done(theirs)

    answer = press(issue, theirs)
    if not issued:
        return answer
    return page("banker/desk_code.html", code=issued[0], account=get_account(reading(), account_id))


@blueprint.post("/people/<id:account_id>/duty/end")
@allow(Role.BANKER)
def end(account_id: int) -> ResponseReturnValue:
    banker, theirs = me(), url_for("people.person", account_id=account_id)

    def relieve(session: Session) -> Done:
        end_duty(session, account_id, banker, now())
        touch_room(session)
        return Done(theirs, "Their duty is over, and they can play again.")

    return press(relieve, theirs)


@blueprint.route("/duty", methods=["GET", "POST"])
@public
def open_the_desk() -> ResponseReturnValue:
    form = DeskCodeForm(data={name: request.args.get(name) for name in ("name", "code")})
    desk, person = url_for("desk.counter"), visitor()
    # They have tapped twice, or come Back, and their code is spent.
    if person and person.role is Role.CASHIER and person.name == text(form.name):
        return go(desk)

    def handle() -> Response:
        address = request.remote_addr or ""
        sign_in_with(open_desk(store(), text(form.name), text(form.code), address, now()))
        return go(desk, _("You are on desk duty until the night closes or the banker ends it."))

    intro = _("For a member on desk duty tonight. This device becomes the desk.")
    return attempt(form, handle) or form_page(
        form, _("Work the desk"), _("Open the desk"), intro=intro
    )
