"""Members' cards: the banker prints and revokes them, and a member uses one.
An import ends on this page, so it is taken back from here too."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from werkzeug import Response

from bank.accounts import Role, cards
from bank.accounts.logins import holder_of
from bank.accounts.people import get_account
from bank.accounts.sign_in import Password
from bank.members import enrolling
from bank.refusals import CardSpent, WrongCode
from bank.web.actions import Done, attempt, form_page, go, page, press, press_and_return, submit
from bank.web.auth import allow, me, public, token_for_form, visitor
from bank.web.context import now, reading, write
from bank.web.forms.base import Form, text
from bank.web.pages.sign_in import PinForm, welcome, welcome_without_pin
from bank.web.public_url import card_image, public_url
from bank.words import _

blueprint = Blueprint("cards", __name__)


@blueprint.get("/members/cards")
@allow(Role.BANKER)
def waiting() -> ResponseReturnValue:
    letters = request.args.get("find", "")
    have, lack = cards.count_waiting(reading(), now())
    return page(
        "members/cards.html",
        members=cards.list_waiting(reading(), now(), letters),
        letters=letters,
        stopped=cards.count_stopped(reading(), now()),
        have=have,
        lack=lack,
        most=cards.MOST_AT_ONCE,
        imports=enrolling.recent_imports(reading(), now()),
    )


@blueprint.post("/members/cards")
@blueprint.post("/members/cards/<id:account_id>")
@allow(Role.BANKER)
def make(account_id: int | None = None) -> ResponseReturnValue:
    """Shown once and never stored, so a repeat leads to the list instead."""
    banker, back = me(), url_for(".waiting")
    printed: list[cards.Printed] = []
    is_again = "again" in request.form

    def issue(session: Session) -> Done:
        listed = cards.list_waiting(session, now(), without_card=not is_again)
        wanted = [member.id for member in listed] if account_id is None else [account_id]
        printed.extend(cards.issue_cards(session, wanted, banker, now()))
        return Done(back)

    answer = press(issue, back)
    if not printed:
        return answer
    images = [card_image(public_url(url_for(".use", code=card.code))) for card in printed]
    return page("members/sheet.html", cards=list(zip(printed, images, strict=True)))


@blueprint.post("/members/cards/allow")
@allow(Role.BANKER)
def allow_stopped() -> ResponseReturnValue:
    banker = me()
    return press_and_return(
        lambda session: cards.allow_stopped(session, banker),
        url_for(".waiting"),
        "The old cards work again.",
    )


@blueprint.post("/members/cards/<id:account_id>/revoke")
@allow(Role.BANKER)
def revoke(account_id: int) -> ResponseReturnValue:
    banker, name = me(), get_account(reading(), account_id).name
    return press_and_return(
        lambda session: cards.revoke_cards(session, account_id, banker),
        url_for(".waiting"),
        f"No card for {name} works now.",
    )


@blueprint.route("/members/cards/revoke", methods=["GET", "POST"])
@allow(Role.BANKER)
def revoke_all() -> ResponseReturnValue:
    form, banker = Form(), me()

    def revoke_them(session: Session) -> Done:
        cards.revoke_cards(session, None, banker)
        return Done(url_for(".waiting"), "Every unused card is revoked.")

    intro = "No card printed so far will work. Members who have used their card stay signed in."
    return submit(form, revoke_them) or form_page(
        form, "Revoke every card", "Revoke them all", intro=intro, grave=True
    )


@blueprint.route("/members/imports/<id:import_id>/take-back", methods=["GET", "POST"])
@allow(Role.BANKER)
def take_back(import_id: int) -> ResponseReturnValue:
    form, banker = Form(), me()

    def take_it_back(session: Session) -> Done:
        enrolling.take_back(session, import_id, banker, now())
        return Done(url_for(".waiting"), "The import is taken back. You can import the list again.")

    return submit(form, take_it_back) or page(
        "members/take_back.html", form=form, made=enrolling.describe(reading(), import_id)
    )


@blueprint.route("/card", methods=["GET", "POST"])
@public
def use() -> ResponseReturnValue:
    if not (code := request.args.get("code", "").strip()):
        return page("sign_in/card_number.html")
    form = PinForm()

    def by_card_alone() -> Response:
        return welcome_without_pin(
            form, code, lambda session: cards.redeem_card(session, code, None, now())
        )

    try:
        holder = cards.card_holder(reading(), code, now())
    except WrongCode as refusal:
        return page("sign_in/card_number.html", 422, code=code, problem=refusal.message)
    except CardSpent as spent:
        is_double_tap = holder_of(reading(), token_for_form(text(form.key), code))
        done = attempt(form, by_card_alone) if is_double_tap else None
        return done or _to_their_account(cards.name_on_card(reading(), code), spent.message)

    def handle() -> Response:
        if not form.password.data:
            return by_card_alone()
        password = Password.choose(text(form.password), Role.PLAYER)
        player = write(lambda session: cards.redeem_card(session, code, password, now()))
        return welcome(player, _("Welcome, %(name)s.", name=player.name))

    return attempt(form, handle) or page("sign_in/card.html", form=form, holder=holder)


def _to_their_account(name: str | None, message: str) -> Response:
    if (person := visitor()) and person.name == name:
        return go(url_for("sign_in.home"))
    door = url_for("sign_in.sign_in", name=name, next=request.args.get("next"))
    return go(door, message, "repeated")
