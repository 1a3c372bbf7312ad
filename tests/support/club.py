"""A bank driven through its real use cases, with seeded dice and a clock that tests can set."""

import random
from datetime import UTC, datetime
from functools import cache

from argon2 import PasswordHasher

from bank import ledger
from bank.accounts import Role
from bank.accounts.people import add_account
from bank.accounts.sign_in import Password
from bank.cashier.transfers import Transfer, deposit
from bank.games.entering import Entrant, enter
from bank.games.offers import offer_game
from bank.games.playing import make_move
from bank.games.storing import get_game, with_every_seat
from bank.games.tablets import claim_tablet, issue_tablet_code
from bank.odds import read_odds
from bank.rules import bank_move
from bank.tables.managing import TablePlan, open_table
from bank.tables.publishing import publish

START = datetime(2026, 3, 7, 19, 0, tzinfo=UTC)
PASSWORD = "a cup of five dice"
SATURDAY = """
name = "Saturday"
kind = "pay-table"
[pays]
"75-84" = "evens"
"85-94" = "3 to 1"
"95-104" = "7 to 1"
"105+" = "25 to 1"
"""
ALWAYS_TRIPLES = 'name = "Generous"\nkind = "pay-table"\n[pays]\n"0+" = "3 for 1"\n'
ALWAYS_HELD = "approve_over = 1\n" + ALWAYS_TRIPLES
ALWAYS_LOSES = 'name = "Mean"\nkind = "pay-table"\n[pays]\n"300+" = "evens"\n'
NEVER_FALLS = ALWAYS_LOSES + '[jackpot]\ntotal = "300+"\nstart = 200\nper_game = 30\n'
BEAT_THE_BANK = """
name = "Beat the bank"
kind = "beat-the-bank"
[bank]
odds = "evens"
head_start = 5
ties = "push"
"""
POT = 'name = "Pot"\nkind = "pot"\n[pot]\nsplit = [70, 30]\nrake = "5%"\n'


@cache
def password():
    """A hash names its own cost, and thousands of sign-ins need not pay the real one."""
    cheap = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    return Password(cheap.hash(PASSWORD), fit_for_staff=True)


class Club:
    def __init__(self, store, bankroll=100_000, now=START):
        self.store = store
        self.now = now
        self.random = random.Random(7)
        self.banker = self.person("Banker", Role.BANKER)
        if bankroll:
            self.do(deposit, Transfer(None, bankroll), self.banker, now)

    def do(self, use_case, *arguments, **named):
        return self.store.write(lambda session: use_case(session, *arguments, **named))

    def read(self, query, *arguments, **named):
        with self.store.read() as session:
            return query(session, *arguments, **named)

    def person(self, name, role):
        return self.do(add_account, name, role, password(), None, self.now)

    def player(self, name="Ann", chips=100):
        player = self.person(name, Role.PLAYER)
        if chips:
            self.do(deposit, Transfer(player.id, chips), self.banker, self.now)
        return player

    def walk_in(self, name, chips=100):
        player = self.do(add_account, name, Role.PLAYER, None, None, self.now)
        self.do(deposit, Transfer(player.id, chips), self.banker, self.now)
        return player

    def seat(self, table, player, fee=10):
        """From the desk."""
        game = self.offer(table, player)
        self.do(enter, game, Entrant(player, fee, "lucky"), self.banker, self.now)
        return game

    def lend_tablet(self, table):
        """Gives its key."""
        code = self.do(issue_tablet_code, table, self.banker, self.now)
        return self.do(claim_tablet, code, self.now)

    def odds(self, text=SATURDAY):
        return self.do(publish, read_odds(text), self.banker, self.now, accept_risk=True).id

    def table(self, text=SATURDAY, name="Corner table", **plan):
        planned = TablePlan(name, self.odds(text), **plan)
        return self.do(open_table, planned, self.banker, self.now).id

    def offer(self, table, player):
        return self.do(offer_game, table, player, self.now, self.random.randbytes).id

    def enter(self, table, player, fee=10, seed="lucky"):
        game = self.offer(table, player)
        self.do(enter, game, Entrant(player, fee, seed), player, self.now)
        return game

    def game(self, game):
        return self.read(get_game, game)

    def play_of(self, game, player=None):
        """Of the first seat, unless a player is given."""
        state = self.game(game)
        return state.play_of(state.seat_of(player.id) if player else state.seats[0])

    def next_move(self, game):
        """The step, move and player of a sensible next move; None when nobody is to move."""
        return self._next_move(self.game(game))

    def _next_move(self, standing):
        seats = standing.to_move
        if not seats:
            return None
        seat = self.random.choice(seats)
        return seat.step, bank_move(standing.play_of(seat).frame), seat.player

    def move(self, game):
        return self.do(make_move, game, *self.next_move(game), self.now)

    def finish(self, game):
        def move_and_choose(session, *move):
            return self._next_move(
                with_every_seat(session, make_move(session, game, *move, self.now))
            )

        move = self.next_move(game)
        while move:
            move = self.do(move_and_choose, *move)
        return self.game(game)

    def play(self, table, player, fee=10):
        return self.finish(self.enter(table, player, fee))

    def balance(self, account):
        name = account if isinstance(account, str) else ledger.player_account(account.id)
        return self.read(ledger.balance, name)
