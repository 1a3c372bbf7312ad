"""A made-up club for the demo. Every game in it is really played, through the use cases."""

import random
import secrets
from datetime import UTC, datetime, timedelta

from sqlalchemy import URL
from sqlalchemy.orm import Session

from bank.accounts import Person, Role
from bank.accounts.passwords import Password
from bank.accounts.people import add_account
from bank.cashier.joining import join
from bank.cashier.transfers import Transfer, deposit
from bank.ops.opening import open_store
from bank.ops.setup import Founding, set_up
from bank.rules import bank_move
from bank.store.settings import default_settings
from bank.tables.entering import Entrant, enter
from bank.tables.offers import TablePlan, offer_game, open_table
from bank.tables.playing import make_move
from bank.tables.positions import play_of
from bank.tables.publishing import presets, publish

BOTS = ("Ace", "Deuce", "Trey", "Cater", "Cinque", "Sice")
GAMES = 40


def stage_demo(url: URL) -> dict[str, int]:
    """Returns the account for each role."""
    start = datetime.now(UTC) - timedelta(hours=3)
    store = open_store(url, start)
    cast = store.write(lambda session: _stage(session, start))
    store.engine.dispose()
    return {person.role.value: person.id for person in cast}


def _stage(session: Session, now: datetime) -> list[Person]:
    settings = default_settings().model_copy(update={"name": "The Demo Arms"})
    password = Password.choose(secrets.token_urlsafe(), Role.BANKER)
    banker = set_up(session, Founding(settings, "Demo banker", password, 50_000), now)
    cashier, auditor = (
        add_account(session, f"Demo {role}", role, None, banker, now)
        for role in (Role.CASHIER, Role.AUDITOR)
    )
    players = [join(session, name, None, now) for name in ("Demo player", *BOTS)]
    for player in players:
        deposit(session, Transfer(player.id, 1000), cashier, now)
    tables = [
        open_table(session, TablePlan(odds.name, publish(session, odds, banker, now).id), banker)
        for odds, _ in presets().values() if odds.kind != 'pot'
    ]
    for _ in range(GAMES):
        player, table = random.choice(players), random.choice(tables)
        game = offer_game(session, table.id, player, now)
        enter(session, game.id, Entrant(player, game.odds.min_fee * 2), player, now)
        (seat,) = game.seats
        while frame := play_of(seat).frame:
            make_move(session, game.id, seat.step, bank_move(frame), player, now)
    return [players[0], banker, cashier, auditor]
