"""What a void game would have paid, so that voiding only the winners shows."""

from dataclasses import replace

from bank.fairness import DiceSource, LoggedMove, with_jackpot_held, write_record
from bank.games.gathering import has_enough_players
from bank.games.positions import facts_of
from bank.games.state import GameState
from bank.odds.solver import best_move


def payouts_if_played_out(game: GameState, jackpot_held: int = 0) -> list[int] | None:
    """In seat order, on the game's own dice and as the service plays. None if nobody can say."""
    if game.server_seed is None or not has_enough_players(game):
        return None
    facts, seats = facts_of(game), []
    source = DiceSource.of(game.server_seed, (seat.seed or "" for seat in game.seats))
    for seat, so_far in zip(game.seats, facts.seats, strict=True):
        play, moves = game.play_of(seat), list(so_far.moves)
        while play.frame:
            moves.append(
                LoggedMove(game.version, best_move(game.odds, play.frame, seat.fee), auto=True)
            )
            play = play.move(moves[-1].move, source.roll_for(seat.number))
        seats.append(so_far._replace(moves=moves))
    record = write_record(replace(facts, seats=seats, started=True))
    return [seat["payout"] for seat in with_jackpot_held(record, game.odds, jackpot_held)["seats"]]
