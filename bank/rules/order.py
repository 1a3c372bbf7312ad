"""The order round, which settles who throws first."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bank.rules.dice import Dice


class OrderThrow(NamedTuple):
    seat: int
    throw: int
    dice: Dice


class OrderRound(NamedTuple):
    order: tuple[int, ...]
    throws: tuple[OrderThrow, ...] = ()


def order_round(seats: Sequence[int], throw: Callable[[int, int], Dice]) -> OrderRound:
    """Rank the seats by their sums, highest first. `throw` takes a seat and a throw number."""
    # Comparing each seat's sums in turn lets a tie-break reorder only those who were tied.
    sums: dict[int, tuple[int, ...]] = dict.fromkeys(sorted(seats), ())
    throws = []
    while wave := _tied(sums):
        for seat in wave:
            number = len(sums[seat]) + 1
            dice = throw(seat, number)
            sums[seat] += (sum(dice),)
            throws.append(OrderThrow(seat, number, dice))
    return OrderRound(tuple(sorted(sums, key=sums.__getitem__, reverse=True)), tuple(throws))


def _tied(sums: dict[int, tuple[int, ...]]) -> list[int]:
    seats_with = Counter(sums.values())
    return [seat for seat in sums if seats_with[sums[seat]] > 1]
