"""The desk lends tablets to tables, and takes them back."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank.accounts import DESK
from bank.games.tablets import issue_tablet_code, tables_with_tablets, take_back_tablet
from bank.tables.managing import get_table, list_tables
from bank.web.actions import Done, form_page, go, page, press, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading
from bank.web.forms.base import Form
from bank.web.pages.live import follow
from bank.words import _

blueprint = Blueprint("tablet_loans", __name__, url_prefix="/desk/tablets")


@blueprint.get("")
@allow(*DESK)
def tablets() -> ResponseReturnValue:
    follow("lobby")
    lent = tables_with_tablets(reading())
    tables = [
        table
        for table in list_tables(reading(), only_open=False)
        if table.id in lent or (table.is_open and not table.uses_real_dice)
    ]
    return page("tablet/lending.html", tables=tables, lent=lent)


@blueprint.route("/<id:table_id>", methods=["GET", "POST"])
@allow(*DESK)
def lend(table_id: int) -> ResponseReturnValue:
    """The code is shown once and never stored, so Back or a repeat leads to the list instead."""
    actor, back, issued = me(), url_for(".tablets"), []
    if request.method == "GET":
        return go(back)

    def issue(session: Session) -> Done:
        issued.append(issue_tablet_code(session, table_id, actor, now()))
        return Done(back)

    answer = press(issue, back)
    if not issued:
        return answer
    link = url_for("tablet.claim", token=issued[-1])
    return page("tablet/code.html", table=get_table(reading(), table_id), link=link)


@blueprint.route("/<id:table_id>/take-back", methods=["GET", "POST"])
@allow(*DESK)
def take_back(table_id: int) -> ResponseReturnValue:
    form, actor, name = Form(), me(), get_table(reading(), table_id).name

    def revoke(session: Session) -> Done:
        take_back_tablet(session, table_id, actor, now())
        return Done(url_for(".tablets"), _("%(table)s has no tablet now.", table=name))

    if done := submit(form, revoke):
        return done
    if table_id not in tables_with_tablets(reading()):
        return go(url_for(".tablets"))
    intro = _(
        "It stops working at once, and the computer finishes its walk-ins' games for them. "
        "If they should go on playing, go back and replace the tablet instead."
    )
    title = _("Take back the tablet at %(table)s?", table=name)
    return form_page(form, title, _("Take it back"), intro=intro, grave=True)
