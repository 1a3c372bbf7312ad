"""The desk, where chips are bought and cashed."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person
from bank.accounts.people import get_player, newest_players
from bank.cashier.transfers import Transfer, deposit, withdraw
from bank.ledger.journal import Filter
from bank.web.actions import Done, page, submit
from bank.web.context import now, reading
from bank.web.forms import Form, WholeField
from bank.web.guards import allow, me
from bank.web.listing import listing

blueprint = Blueprint("desk", __name__, url_prefix="/desk")


class TransferForm(Form):
    amount = WholeField("Chips")

    def carry_out(self, session: Session, player_id: int | None, actor: Person) -> str:
        """Which way the chips go is the button that was pressed."""
        transfer = Transfer(player_id, self.amount.value)
        if "withdraw" in request.form:
            withdraw(session, transfer, actor, now())
            return f"{transfer.amount:,} chips taken out."
        deposit(session, transfer, actor, now())
        return f"{transfer.amount:,} chips added."


@blueprint.get("")
@allow(*DESK)
def counter() -> ResponseReturnValue:
    return page("desk/counter.html", players=newest_players(reading(), 200))


@blueprint.route("/players/<id:account_id>", methods=["GET", "POST"])
@allow(*DESK)
def player(account_id: int) -> ResponseReturnValue:
    form, actor, account = TransferForm(), me(), ledger.player_account(account_id)
    return submit(
        form,
        lambda s: Done(
            url_for(".player", account_id=account_id), form.carry_out(s, account_id, actor)
        ),
    ) or page(
        "desk/player.html",
        player=get_player(reading(), account_id),
        chips=ledger.balance(reading(), account),
        listing=listing(Filter(account)),
        form=form,
    )
