"""Places in a ranking: those who tie share one, and the next is left out, as in 1, 2, 2, 4."""

from collections.abc import Iterable, Iterator
from itertools import groupby


def places(merits: Iterable[object]) -> Iterator[int]:
    """`merits` are in order, the best first."""
    place = 1
    for _, tied in groupby(merits):
        count = len(list(tied))
        yield from [place] * count
        place += count
