"""The demo's made-up club, and the things that happen in it. All go through the use cases."""

import random
import secrets
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy.orm import Session

from bank.accounts import Person, Role
from bank.accounts.passwords import Password
from bank.accounts.people import add_account
from bank.cashier.joining import join
from bank.cashier.transfers import Method, Transfer, deposit
from bank.games.entering import Entrant, enter
from bank.games.finding import get_game
from bank.games.offers import offer_game
from bank.games.playing import set_autopilot
from bank.games.scoring import confirm_sheets, enter_frame, next_to_score, sheets_of
from bank.games.state import GameState
from bank.ledger import Entry
from bank.odds import Odds
from bank.ops.setup import Founding, set_up
from bank.rules import Dice, Pace, play_bank
from bank.store.models import Table
from bank.store.settings import Chips, default_settings
from bank.store.transactions import Store
from bank.tables.managing import TablePlan, open_table
from bank.tables.publishing import publish

P = ParamSpec("P")
T = TypeVar("T")

CHIP_VALUE = Decimal("0.10")


def _roll(_frame: int, _throw: int, count: int) -> Dice:
    return Dice(random.randint(1, 6) for _ in range(count))


class Stage:
    def __init__(self, store: Store, now: datetime) -> None:
        self.store, self.now = store, now
        terms = {"name": "Demo Arms", "chips": Chips.SOLD, "chip_value": CHIP_VALUE}
        settings = default_settings().model_copy(update=terms)
        password = Password.choose(secrets.token_urlsafe(), Role.BANKER)
        founding = Founding(settings, "Demo banker", password, 50_000, Method.CARD)
        self.banker = self.do(set_up, founding, now)
        self.cashier, self.auditor = (
            self.do(add_account, f"Demo {role}", role, None, self.banker, now)
            for role in (Role.CASHIER, Role.AUDITOR)
        )

    def do(
        self, use_case: Callable[Concatenate[Session, P], T], *args: P.args, **named: P.kwargs
    ) -> T:
        return self.store.write(lambda session: use_case(session, *args, **named))

    def admit(self, name: str) -> Person:
        return self.do(join, name, None, self.now)

    def sell(self, player: Person, chips: int, method: Method = Method.CASH) -> Entry:
        return self.do(deposit, Transfer(player.id, chips, method), self.cashier, self.now)

    def open(self, odds: Odds, seats: int, pace: Pace, *, is_scored: bool = False) -> Table:
        version = self.do(publish, odds, self.banker, self.now)
        name = "The leather cup" if is_scored else odds.name[:40]
        plan = TablePlan(name, version.id, seats, pace, is_scored=is_scored)
        return self.do(open_table, plan, self.banker, self.now)

    def seat(self, table: Table, players: list[Person]) -> GameState:
        self.now += timedelta(minutes=4)
        game = self.do(offer_game, table.id, players[0], self.now)
        fee = min(game.odds.min_fee * 2, game.odds.max_fee)
        for player in players:
            actor = self.cashier if table.is_scored else player
            game = self.do(enter, game.id, Entrant(player, fee), actor, self.now)
        return game

    def play(self, table: Table, players: list[Person]) -> GameState:
        game = self.seat(table, players)
        for player in players:
            self.do(set_autopilot, game.id, player.id, True, player, self.now)
        return self.do(get_game, game.id)

    def score(self, game: GameState, frames: int) -> GameState:
        """Enters frames thrown in the bank's way, and confirms the sheets if that fills them."""
        thrown = {seat: play_bank(game.odds.rules, _roll).sheet.frames for seat in sheets_of(game)}
        for _ in range(frames):
            if (seat := next_to_score(game)) is None:
                return self.do(confirm_sheets, game.id, game.version, self.cashier, self.now)
            result = thrown[seat][len(sheets_of(game)[seat].frames)]
            game = self.do(enter_frame, game.id, game.version, seat, result, self.cashier, self.now)
        return game
