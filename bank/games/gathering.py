"""A game that is waiting for players: leaving it, and starting it early."""

from datetime import datetime

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person
from bank.games.entering import fee_legs, require_gathering
from bank.games.finding import lock_game, require_running, require_seat
from bank.games.playing import begin
from bank.ledger import Draft, EntryKind, Leg
from bank.odds import Kind
from bank.refusals import TooFewPlayers
from bank.store.models import Game
from bank.tables.room import touch_room


def leave(session: Session, game_id: int, player_id: int, actor: Person, now: datetime) -> Game:
    if actor.id != player_id:
        actor.require(*DESK)
    game = lock_game(session, game_id)
    seat = require_seat(game, player_id)
    require_gathering(game)
    returned = [Leg(account, -amount) for account, amount in fee_legs(game, seat)]
    about = {"game": game.id, "table": game.table_id, "player": player_id}
    ledger.lock(session, now).post(Draft(EntryKind.LEAVE, returned, about), actor.id)
    game.seats.remove(seat)
    for number, staying in enumerate(game.seats, start=1):
        staying.number = number
    if not game.seats:
        game.deadline = None
    game.version += 1
    return game


def fewest_players(game: Game) -> int:
    return 2 if game.odds.kind is Kind.POT else 1


def start_game(session: Session, game_id: int, actor: Person, now: datetime) -> Game:
    game = lock_game(session, game_id)
    if actor.is_player and not game.is_scored:
        require_seat(game, actor.id)
    else:
        actor.require(*DESK)
    require_gathering(game)
    require_running(game.table)
    if len(game.seats) < fewest_players(game):
        raise TooFewPlayers("A pot needs two players." if game.seats else "Nobody is seated yet.")
    begin(session, game, actor.id, now)
    touch_room(session)
    return game
