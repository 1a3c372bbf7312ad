"""Players pay the same fee, and the best totals share it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise
from math import floor
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from bank.odds.kinds.terms import Kind, Stake, Terms
from bank.odds.limits import MAX_PLACES
from bank.odds.reading.problems import KeyLines
from bank.odds.reading.section import Chips, Prize, Section, Spelling
from bank.odds.reading.spelling import parse_share, plain
from bank.odds.wording import share_wording
from bank.refusals import BadTable
from bank.rules import HouseRules, Pace, Sheet
from bank.words import _


class PotSection(Section):
    split: Annotated[list[Annotated[int, Field(ge=1, le=100)]], Field(max_length=MAX_PLACES)]
    rake: Spelling = "0%"
    rake_cap: Chips | None = None
    wins: str = "highest"
    added: Prize = 0


@dataclass(frozen=True)
class Pot(Terms):
    """`split` is in per cent, first place first. `rake` is a share of the pot."""

    kind = Kind.POT
    title = _("Pot")
    sections: ClassVar = {"pot": PotSection}
    main_sections = ("pot",)
    fewest_players = 2
    has_equal_fees = True
    is_among_players = True

    split: tuple[int, ...]
    rake: Fraction = Fraction(0)
    rake_cap: int | None = None
    lowest_wins: bool = False
    added: int = 0

    @classmethod
    def read(cls, sections: dict[str, Any], lines: KeyLines) -> Self:
        pot = sections["pot"]
        if sum(pot.split) != 100:
            problem = f"The shares add up to {sum(pot.split)}, and must add up to 100."
            raise lines.refuse(("pot", "split"), problem)
        if any(lower > higher for higher, lower in pairwise(pot.split)):
            raise lines.refuse(("pot", "split"), "No place may get more than the place above it.")
        rake = lines.parse(parse_share, pot.rake, "pot", "rake")
        if rake >= 1:
            raise lines.refuse(("pot", "rake"), "The rake must be less than 100%.")
        if (wins := plain(pot.wins)) not in ("highest", "lowest"):
            raise lines.refuse(("pot", "wins"), "This must be 'highest' or 'lowest'.")
        return cls(tuple(pot.split), rake, pot.rake_cap, wins == "lowest", pot.added)

    def to_document(self) -> dict[str, Any]:
        pot: dict[str, Any] = {"split": list(self.split), "rake": share_wording(self.rake)}
        if self.rake_cap is not None:
            pot["rake_cap"] = self.rake_cap
        if self.lowest_wins:
            pot["wins"] = "lowest"
        if self.added:
            pot["added"] = self.added
        return {"pot": pot}

    def require_seating(self, seats: int, pace: Pace) -> None:
        if seats < self.fewest_players:
            raise BadTable("A pot needs at least two seats.", "seats")
        if pace is not Pace.TURNS:
            raise BadTable("A pot is played in turns.", "pace")

    def rake_from(self, fees: int) -> int:
        rake = fees * self.rake // 1
        return rake if self.rake_cap is None else min(rake, self.rake_cap)

    def payouts(self, stakes: Sequence[Stake], bank: Sheet | None) -> list[int]:
        fees = sum(fee for fee, _sheet in stakes)
        merits = [self.merit(sheet.total) for _fee, sheet in stakes]
        return _share_out(fees - self.rake_from(fees) + self.added, self.split, merits)

    def top_prize(self, rules: HouseRules, fee: int, players: int) -> int:
        fees = fee * players
        return max(_share_out(fees - self.rake_from(fees) + self.added, self.split, range(players)))

    def average_return(self, fee: int) -> Fraction:
        """For the fewest players. With more, a cap and what the house adds are spread thinner."""
        fees = fee * self.fewest_players
        rake = min(fees * self.rake, Fraction(fees if self.rake_cap is None else self.rake_cap))
        return (fees - rake + self.added) / fees

    @property
    def depends_on_fee(self) -> bool:
        return bool(self.added or (self.rake and self.rake_cap))

    def worst_case(self, rules: HouseRules, fee: int) -> Fraction:
        """The players pay each other. What the house adds is reserved once, for the game."""
        return Fraction(1)

    def sentences(self) -> Iterator[str]:
        if self.added:
            yield f"Players play each other, and the house adds {self.added:,} chips to the prizes."
        else:
            yield "Players play each other, so the house risks nothing."
        if self.lowest_wins:
            yield "The lowest total wins."
        cap = "" if self.rake_cap is None else f", up to {self.rake_cap:,} chips"
        yield f"It keeps {share_wording(self.rake)} of each pot{cap}."
        yield f"The rest is shared from first place down: {', '.join(f'{n}%' for n in self.split)}."


def _share_out(prize: int, split: Sequence[int], merits: Sequence[int]) -> list[int]:
    # The sort is stable, so tied players stay in order of play.
    ranking = sorted(range(len(merits)), key=lambda player: -merits[player])
    places = split[: len(merits)]
    payouts = [0] * len(merits)
    winners: list[int] = []
    for _merit, group in groupby(ranking, key=lambda player: merits[player]):
        tied = list(group)
        pooled = sum(places[len(winners) : len(winners) + len(tied)])
        if not pooled:
            break
        share = floor(prize * Fraction(pooled, sum(places) * len(tied)))
        for player in tied:
            payouts[player] = share
        winners += tied
    # Each winner lost less than a chip to rounding, so one pass hands out all that is left.
    for player in winners[: prize - sum(payouts)]:
        payouts[player] += 1
    return payouts
