"""The demo's story: a season, with a night that was closed yesterday and one that is under way."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from sqlalchemy import URL

from bank.accounts import Person
from bank.cashier import queue
from bank.cashier.reversals import reverse
from bank.cashier.transfers import Method, Transfer, withdraw
from bank.games.settling import void_game
from bank.games.tallies import tonight
from bank.nights.cash_box import Count, cash_taken, close_night, summarise_night
from bank.nights.closing import stop_new_games
from bank.odds import Odds, read_odds
from bank.ops.demo.bots import Bots
from bank.ops.demo.stage import CHIP_VALUE, Stage
from bank.ops.opening import open_store
from bank.rules import Pace
from bank.seasons.planning import SeasonPlan, add_season
from bank.store.models import RankedBy, Status
from bank.tables.publishing import presets

BOTS = ("Ace", "Deuce", "Trey", "Cater", "Cinque", "Sice")
GAMES_A_NIGHT = 15
# Every win here is held, so that the banker has a payout to release.
HIGH_STAKES = """
name = "High stakes"
kind = "beat-the-bank"
approve_over = 150
fee = { min = 100, max = 100 }
bank = { odds = "evens", head_start = 5, ties = "push" }
"""


@dataclass(frozen=True)
class Cast:
    by_role: dict[str, int]
    bots: Bots


def stage_demo(url: URL) -> Cast:
    now = datetime.now(UTC)
    start = now - timedelta(hours=26)
    store = open_store(url, start)
    try:
        stage = Stage(store, start)
        story = _Story(stage)
        story.name_a_season()
        story.play_an_evening()
        story.close_with_a_short_box()
        stage.now = now - timedelta(hours=3)
        stage.do(stop_new_games, False, stage.banker, stage.now)
        story.play_an_evening()
        story.win_a_held_payout()
        story.leave_work_for_the_desk(now)
    finally:
        store.engine.dispose()
    roles = (story.visitor, stage.banker, stage.cashier, stage.auditor)
    return Cast({each.role.value: each.id for each in roles}, Bots(story.bots, stage.cashier))


class _Story:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.visitor, self.walk_in = stage.admit("Demo player"), stage.admit("Demo walk-in")
        self.bots = [stage.admit(name) for name in BOTS]
        offered = {name: odds for name, (odds, _) in presets().items()}
        self.tables = [stage.open(odds, *_seating(odds)) for odds in offered.values()]
        self.high_stakes = stage.open(read_odds(HIGH_STAKES), 1, Pace.TURNS)
        self.cup = stage.open(offered["beat-the-bank"], 2, Pace.TURNS, is_scored=True)

    def name_a_season(self) -> None:
        stage, today = self.stage, self.stage.now.date()
        days = today - timedelta(days=1), today + timedelta(weeks=10)
        plan = SeasonPlan("Demo league", *days, RankedBy.POINTS, best_nights=8)
        stage.do(add_season, plan, stage.banker, stage.now)

    def play_an_evening(self) -> None:
        stage, players = self.stage, [self.visitor, *self.bots]
        for player in players:
            stage.sell(player, 500, Method.CASH if player.id % 3 else Method.CARD)
        slip = stage.sell(self.walk_in, 2000)
        stage.do(reverse, slip.number, "Typed 2,000 for 200", stage.banker, stage.now)
        stage.sell(self.walk_in, 200)
        # Every table has a game, so that the jackpot has begun to grow.
        others = random.choices(self.tables, k=GAMES_A_NIGHT - len(self.tables))
        for table in self.tables + others:
            stage.play(table, random.sample(players, table.seats))
        spoilt = stage.seat(self.cup, self._with_the_walk_in())
        stage.do(void_game, spoilt.id, "A die went under the piano", stage.banker, stage.now)
        stage.score(stage.seat(self.cup, self._with_the_walk_in()), frames=22)

    def close_with_a_short_box(self) -> None:
        stage, opening_float = self.stage, Decimal(50)
        stage.do(withdraw, Transfer(self.walk_in.id, 100), stage.cashier, stage.now)
        night = stage.do(tonight)
        expected = opening_float + cash_taken(stage.do(summarise_night, night), CHIP_VALUE)
        count = Count(opening_float, expected - 2, "Wrong change, probably")
        stage.do(close_night, night.id, count, stage.banker, stage.now)

    def win_a_held_payout(self) -> None:
        stage, player = self.stage, self.bots[1]
        stage.sell(player, 100)
        while stage.play(self.high_stakes, [player]).status is not Status.HELD:
            stage.sell(player, 100)

    def leave_work_for_the_desk(self, now: datetime) -> None:
        stage = self.stage
        stage.now = now - timedelta(minutes=5)
        stage.score(stage.seat(self.cup, self._with_the_walk_in()), frames=9)
        stage.do(queue.ask, True, 200, self.bots[2], stage.now)
        stage.do(queue.ask, False, 50, self.bots[3], stage.now)

    def _with_the_walk_in(self) -> list[Person]:
        return [self.walk_in, self.bots[-1]]


def _seating(odds: Odds) -> tuple[int, Pace]:
    if odds.terms.needs_bank_sheet or odds.terms.jackpot:
        return 4, Pace.TOGETHER
    return 3 if odds.terms.is_among_players else 1, Pace.TURNS
