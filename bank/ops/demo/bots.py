"""The demo's bots. They take empty seats beside a person, and play slowly enough to watch."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person
from bank.cashier.transfers import Transfer, deposit
from bank.games.entering import Entrant, enter
from bank.games.finding import games_with_status
from bank.games.gathering import start_game
from bank.games.guests import require_admitted
from bank.games.playing import make_move
from bank.games.state import GameState
from bank.odds.solver import best_move
from bank.refusals import Refusal, why_not
from bank.store.models import Status
from bank.store.transactions import Store

THINKING = timedelta(seconds=1)


@dataclass(frozen=True)
class Bots:
    players: list[Person]
    cashier: Person

    def __call__(self, store: Store, now: datetime) -> None:
        with store.read() as session:
            games = games_with_status(session, Status.GATHERING, Status.PLAYING)
        for game in (each for each in games if not each.is_scored):
            act = self._sit_down if game.status is Status.GATHERING else self._move
            # A person may have moved first; the next tick sees that.
            with suppress(Refusal):
                store.write(partial(act, game=game, now=now))

    def _sit_down(self, session: Session, game: GameState, now: datetime) -> None:
        standing = [
            bot
            for bot in self.players
            if not game.seat_of(bot.id) and not why_not(require_admitted, session, game, bot)
        ]
        if now - game.seats[-1].entered_at < THINKING:
            return
        if not standing:
            start_game(session, game.id, self.players[0], now)
            return
        bot, fee = standing[0], game.seats[0].fee
        if ledger.balance(session, ledger.player_account(bot.id)) < fee:
            deposit(session, Transfer(bot.id, fee), self.cashier, now)
        enter(session, game.id, Entrant(bot, fee), bot, now)

    def _move(self, session: Session, game: GameState, now: datetime) -> None:
        for seat in game.to_move:
            if (bot := seat.player) in self.players and (frame := game.play_of(seat).frame):
                move = best_move(game.odds, frame, seat.fee)
                make_move(session, game.id, seat.step, move, bot, now)
