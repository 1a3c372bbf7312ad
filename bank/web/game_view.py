"""A game as one person sees it."""

from dataclasses import dataclass
from typing import Self

from bank.accounts import Person
from bank.ledger import Entry, EntryKind
from bank.ledger.journal import Filter, read_page
from bank.odds import Kind
from bank.odds.solver import Advice, Slip, advise, slips
from bank.rules import Sheet
from bank.store.models import Game, Hold, Seat, Status
from bank.tables.positions import moves_of, play_of, roll_of, seats_to_move, sheet_of
from bank.web.context import reading
from bank.web.felt import Felt, Prize, prizes


@dataclass(frozen=True)
class GameView:
    game: Game
    mine: Seat | None
    to_move: list[Seat]
    # The seat whose dice are on the felt.
    shown: Seat | None
    felt: Felt | None

    @classmethod
    def of(cls, game: Game, person: Person) -> Self:
        mine = game.seat_of(person.id)
        shown = (mine or game.seats[0]) if game.order else None
        return cls(game, mine, seats_to_move(game), shown, Felt(play_of(shown)) if shown else None)

    @property
    def is_my_turn(self) -> bool:
        return self.mine in self.to_move

    def sheet(self, seat: Seat) -> Sheet:
        return sheet_of(seat)

    @property
    def prizes(self) -> tuple[Prize | None, Prize | None]:
        if self.shown is None or self.felt is None:
            return None, None
        return prizes(self.game.odds, self.shown.fee, self.felt.play.sheet, self.felt.so_far)

    @property
    def hints(self) -> list[Advice]:
        frame = self.felt.play.frame if self.felt else None
        if not (self.is_my_turn and self.game.odds.hints and frame and len(frame.legal_moves) > 1):
            return []
        return advise(self.game.odds, frame)

    @property
    def slips(self) -> list[Slip] | None:
        """My choices that cost chips. None where best play is not defined, or there was no play."""
        game, mine = self.game, self.mine
        if not (mine and mine.moves) or game.odds.kind is Kind.POT or game.status is Status.VOID:
            return None
        return slips(game.odds, moves_of(mine), roll_of(mine))

    @property
    def rulings(self) -> list[Entry]:
        """The void or the declined wins, whose reasons the players are owed."""
        declined = any(seat.hold is Hold.DECLINED for seat in self.game.seats)
        if self.game.status is not Status.VOID and not declined:
            return []
        lines = read_page(
            reading(), Filter(game=self.game.id), size=2 * len(self.game.seats) + 1
        ).lines
        return [
            line.entry for line in lines if line.entry.kind in (EntryKind.VOID, EntryKind.DECLINE)
        ]
