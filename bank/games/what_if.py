"""What a void game would have paid, so that voiding only the winners shows."""

from dataclasses import replace

from bank.fairness import LoggedMove, write_record
from bank.games.gathering import fewest_players
from bank.games.positions import facts_of, play_of, roll_of
from bank.odds.solver import best_move
from bank.store.models import Game


def payouts_if_played_out(game: Game) -> list[int] | None:
    """In seat order, on the game's own dice and as the service plays. None if nobody can say."""
    if game.is_scored or len(game.seats) < fewest_players(game):
        return None
    facts, seats = facts_of(game), []
    for seat, so_far in zip(game.seats, facts.seats, strict=True):
        play, moves = play_of(seat), list(so_far.moves)
        while play.frame:
            moves.append(LoggedMove(game.version, best_move(game.odds, play.frame), auto=True))
            play = play.move(moves[-1].move, roll_of(seat))
        seats.append(so_far._replace(moves=moves))
    record = write_record(replace(facts, seats=seats, started=True))
    return [seat["payout"] for seat in record["seats"]]
