"""Round odds that give the house the edge that the banker names."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import islice
from math import ceil, log
from typing import TypeVar

from bank.odds.kinds import BeatTheBank, PayTable, Pot
from bank.odds.kinds.beat_the_bank import Ties
from bank.odds.kinds.terms import Terms
from bank.odds.model import Odds
from bank.odds.round_odds import FINE_LADDER, LADDER, nearest_rung
from bank.odds.solver import best_return, price
from bank.refusals import BadOdds

MOST_PROPOSALS = 3
# A proposal may give the house this much more than was asked for.
MOST_OVERSHOOT = 0.05

_ROUNDING = 1e-12
# By this head start the bank all but always wins.
_LONGEST_HEAD_START = 255
# Every prize is scaled alike, from 1/65,536 to 65,536 times, in steps of about 2%.
_SCALES = tuple(2 ** (step / 32) for step in range(-512, 512))
_STEPS = (0, -1, 1, -2, 2, -3, 3)
_BEAM = 60
_MOST_CHECKS = 16
# In edge: what it is worth giving up to keep a prize near its scaled size, or apart from the next.
_DRIFT_COST = 0.02
_MERGE_COST = 0.01
# In edge: near enough to need no finer odds, and the least for which one is worth having.
_CLOSE = 0.005
_LEAST_GAIN = 0.001
_MOST_TOP_UPS = 6
# A rare prize could grow vastly at little cost, but the house must reserve it in full.
_MOST_GROWTH = Fraction(3, 2)

# How much more the house keeps than was asked for, by the exact solver.
Overshoot = Callable[[Terms], float]
T = TypeVar("T", PayTable, BeatTheBank)


def fit(odds: Odds, edge: float) -> list[Odds]:
    """Up to three proposals, closest to `edge` first and none under it. 0.05 is 5%."""
    if not 0 <= edge < 1:
        raise BadOdds("The house edge must be at least 0% and less than 100%.", field="edge")

    @cache
    def overshoot(terms: Terms) -> float:
        return 1 - best_return(replace(odds, terms=terms)) - edge + _ROUNDING

    match odds.terms:
        case PayTable():
            candidates: Iterator[Terms] = _pay_tables(odds, odds.terms, overshoot)
        case BeatTheBank():
            candidates = _banks(odds.terms, overshoot)
        case Pot():
            candidates = _pots(odds.terms, edge)
        case _:
            return []
    proposals: list[Terms] = []
    for terms in candidates:
        if terms not in proposals and 0 <= overshoot(terms) <= MOST_OVERSHOOT:
            proposals.append(terms)
        if len(proposals) == MOST_PROPOSALS:
            break
    return [replace(odds, terms=terms) for terms in sorted(proposals, key=overshoot)]


def _pots(pot: Pot, edge: float) -> Iterator[Pot]:
    for parts in (1000, 200, 100):
        rake = Fraction(ceil(round(edge * parts, 9)), parts)
        if rake < 1:
            yield replace(pot, rake=rake)


def _banks(bank: BeatTheBank, overshoot: Overshoot) -> Iterator[BeatTheBank]:
    """First the head start that suits these odds, then the odds that suit a head start."""
    bank = replace(bank, returns=LADDER[max(1, nearest_rung(float(bank.returns)))])
    starts = range(_LONGEST_HEAD_START, -1, -1)
    for ties in (bank.ties, Ties.LOSE if bank.ties is Ties.PUSH else Ties.PUSH):
        yield _most_generous(
            [replace(bank, head_start=start, ties=ties) for start in starts], overshoot
        )
    for start in (bank.head_start, 0):
        yield _most_generous(
            [replace(bank, head_start=start, returns=returns) for returns in LADDER[1:]], overshoot
        )


def _most_generous(rising: Sequence[T], overshoot: Overshoot) -> T:
    return rising[max(0, bisect_left(rising, True, key=lambda terms: overshoot(terms) < 0) - 1)]


def _pay_tables(odds: Odds, table: PayTable, overshoot: Overshoot) -> Iterator[PayTable]:
    """Scale every prize alike until the edge is about right, then nudge them one by one."""
    too_far = bisect_left(_SCALES, True, key=lambda scale: overshoot(_scaled(table, scale)) < 0)
    scale = _SCALES[max(0, too_far - 1)]
    base = _scaled(table, scale)
    chances = _prize_chances(table, replace(odds, terms=base))
    nudged = (
        _repriced(table, {prize: LADDER[rung] for prize, rung in zip(chances, rungs, strict=True)})
        for rungs in islice(_nudged(chances, scale, overshoot(base)), _MOST_CHECKS)
    )
    near = (each for each in nudged if 0 <= overshoot(each) <= MOST_OVERSHOOT)
    found = [*islice(near, MOST_PROPOSALS), base]
    closest = min(found, key=overshoot)
    if overshoot(closest) > _CLOSE:
        yield _topped_up(closest, _prize_chances(closest, replace(odds, terms=closest)), overshoot)
    yield from found


def _prize_chances(table: PayTable, played: Odds) -> dict[Fraction, float]:
    """How often each of this table's prizes is won, under odds that have the same bands."""
    chances = dict.fromkeys(_prizes(table), 0.0)
    if outlook := price(played).best:
        for band, chance in zip(table.bands, outlook.band_chances, strict=True):
            if band.returns in chances:
                chances[band.returns] += chance
    return chances


def _topped_up(table: PayTable, chances: dict[Fraction, float], overshoot: Overshoot) -> PayTable:
    """Raise the costliest prizes in turn, each as far as the exact price allows."""
    for prize in sorted(chances, key=lambda prize: -prize * chances[prize])[:_MOST_TOP_UPS]:
        ceiling = min([prize * _MOST_GROWTH, *(each for each in _prizes(table) if each > prize)])
        rising = [
            _repriced(table, {prize: rung}) for rung in FINE_LADDER if prize <= rung < ceiling
        ]
        raised = _most_generous(rising, overshoot)
        if overshoot(table) - overshoot(raised) >= _LEAST_GAIN:
            table = raised
        if overshoot(table) <= _CLOSE:
            break
    return table


def _nudged(
    chances: dict[Fraction, float], scale: float, spare: float
) -> Iterator[tuple[int, ...]]:
    """A rung for each prize, most promising first, were players to go on playing as before.

    They will adapt, which can only cost the house more, so each must be priced afresh.
    """
    beam: list[tuple[float, float, tuple[int, ...]]] = [(spare, 0.0, ())]
    for prize, chance in chances.items():
        ideal = max(1.0, float(prize) * scale)
        home = nearest_rung(ideal)
        moves = [
            (rung, chance * float(LADDER[rung] - LADDER[home]), log(LADDER[rung] / ideal) ** 2)
            for rung in (home + step for step in _STEPS)
            if 0 <= rung < len(LADDER)
        ]
        grown = [
            (
                left - paid,
                cost + _DRIFT_COST * drift + _MERGE_COST * (rung == below),
                (*rungs, rung),
            )
            for left, cost, rungs in beam
            for below in [rungs[-1] if rungs else 0]
            for rung, paid, drift in moves
            if rung >= below
        ]
        beam = sorted(grown, key=lambda option: abs(option[0]) + option[1])[:_BEAM]
    return (rungs for left, _, rungs in beam if left >= 0)


def _prizes(table: PayTable) -> list[Fraction]:
    """What the winning bands pay, lowest first. Pushes and part refunds are left as they are."""
    return sorted({band.returns for band in table.bands if band.returns > 1})


def _scaled(table: PayTable, scale: float) -> PayTable:
    return _repriced(
        table, {prize: LADDER[nearest_rung(float(prize) * scale)] for prize in _prizes(table)}
    )


def _repriced(table: PayTable, prizes: dict[Fraction, Fraction]) -> PayTable:
    bands = (
        replace(band, returns=prizes[band.returns]) if band.returns in prizes else band
        for band in table.bands
    )
    return replace(table, bands=tuple(bands))
