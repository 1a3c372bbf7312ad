"""A made-up club for the demo. Every game in it is really played, through the use cases."""

import random
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL
from sqlalchemy.orm import Session

from bank.accounts import Person, Role
from bank.accounts.passwords import Password
from bank.accounts.people import add_account
from bank.cashier.joining import join
from bank.cashier.transfers import Transfer, deposit
from bank.odds import Kind
from bank.ops.bots import Bots
from bank.ops.opening import open_store
from bank.ops.setup import Founding, set_up
from bank.rules import Pace
from bank.store.models import Table
from bank.store.settings import default_settings
from bank.store.transactions import Store
from bank.tables.entering import Entrant, enter
from bank.tables.offers import TablePlan, offer_game, open_table
from bank.tables.playing import set_autopilot
from bank.tables.publishing import presets, publish

P = ParamSpec("P")
T = TypeVar("T")

BOTS = ("Ace", "Deuce", "Trey", "Cater", "Cinque", "Sice")
GAMES = 40
SEATING = {
    Kind.PAY_TABLE: (1, Pace.TURNS),
    Kind.BEAT_THE_BANK: (4, Pace.TOGETHER),
    Kind.POT: (3, Pace.TURNS),
}


@dataclass(frozen=True)
class Cast:
    by_role: dict[str, int]
    bots: Bots


def stage_demo(url: URL) -> Cast:
    start = datetime.now(UTC) - timedelta(hours=3)
    store = open_store(url, start)
    try:
        stage = _Stage(store, start)
        stage.play_games()
    finally:
        store.engine.dispose()
    roles = (stage.players[0], stage.banker, stage.cashier, stage.auditor)
    return Cast(
        {each.role.value: each.id for each in roles}, Bots(stage.players[1:], stage.cashier)
    )


class _Stage:
    def __init__(self, store: Store, now: datetime) -> None:
        self.store, self.now = store, now
        settings = default_settings().model_copy(update={"name": "Demo Arms"})
        password = Password.choose(secrets.token_urlsafe(), Role.BANKER)
        self.banker = self.do(set_up, Founding(settings, "Demo banker", password, 50_000), now)
        self.cashier, self.auditor = (
            self.do(add_account, f"Demo {role}", role, None, self.banker, now)
            for role in (Role.CASHIER, Role.AUDITOR)
        )
        self.players = [self.do(join, name, None, now) for name in ("Demo player", *BOTS)]
        for player in self.players:
            self.do(deposit, Transfer(player.id, 1000), self.cashier, now)
        self.tables: list[Table] = []
        for odds, _ in presets().values():
            version = self.do(publish, odds, self.banker, now)
            plan = TablePlan(odds.name[:40], version.id, *SEATING[odds.kind])
            self.tables.append(self.do(open_table, plan, self.banker))

    def do(
        self, use_case: Callable[Concatenate[Session, P], T], *args: P.args, **named: P.kwargs
    ) -> T:
        return self.store.write(lambda session: use_case(session, *args, **named))

    def play_games(self) -> None:
        for _ in range(GAMES):
            self.now += timedelta(minutes=4)
            table = random.choice(self.tables)
            players = random.sample(self.players, table.seats)
            game_id = self.seat(table, players)
            for player in players:
                self.do(set_autopilot, game_id, player.id, True, player, self.now)

    def seat(self, table: Table, players: list[Person]) -> int:
        game = self.do(offer_game, table.id, players[0], self.now)
        fee = min(game.odds.min_fee * 2, game.odds.max_fee)
        for player in players:
            self.do(enter, game.id, Entrant(player, fee), player, self.now)
        return game.id
