"""The geometry of the SVG charts. Templates draw it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from bank.odds import Odds

WIDTH, HEIGHT = 400, 120
SHADES = 4


class Bar(NamedTuple):
    total: int
    chance: float
    x: float
    height: float
    # 0 for a total that pays nothing; darker as the prize grows.
    shade: int


@dataclass(frozen=True)
class Histogram:
    bars: list[Bar]
    bar_width: float
    ticks: list[Bar]


def histograms(odds: Odds, *distributions: Sequence[float]) -> list[Histogram]:
    """All on the same scales, so that they can be compared by eye."""
    longest = max(map(len, distributions))
    last_likely = max(sum(chance < 0.9995 for chance in accumulate(each)) for each in distributions)
    paying = filter(None, (*odds.terms.bands, odds.terms.jackpot))
    last_band = max((band.low + 5 for band in paying if band.low < longest), default=0)
    totals = range(max(last_likely, last_band, 40) + 1)
    tallest, width = max(map(max, distributions)), WIDTH / len(totals)
    shades = _shades(odds, totals)
    charts = []
    for chances in distributions:
        padded = [*chances, *[0.0] * len(totals)]
        bars = [
            Bar(
                total, padded[total], total * width, padded[total] / tallest * HEIGHT, shades[total]
            )
            for total in totals
        ]
        charts.append(Histogram(bars, width, bars[:: 20 if len(bars) < 200 else 50]))
    return charts


def _shades(odds: Odds, totals: range) -> list[int]:
    """By what each total pays at the smallest fee. A jackpot has the darkest."""
    terms, jackpot = odds.terms, odds.terms.jackpot
    pays = {band: terms.band_returns(band, odds.min_fee) for band in terms.bands}
    prizes = sorted(set(pays.values()) - {0})
    shade = {prize: 1 + rank * SHADES // len(prizes) for rank, prize in enumerate(prizes)}
    shades = [shade.get(pays[band], 0) if band else 0 for band in map(terms.band_for, totals)]
    return [SHADES if jackpot and jackpot.covers(total) else shades[total] for total in totals]


class Dot(NamedTuple):
    total: int
    x: float
    y: float


class FormChart(NamedTuple):
    dots: list[Dot]
    average_y: float
    highest: Dot
    lowest: Dot


def form_chart(totals: Sequence[int], average: float) -> FormChart:
    """Of two totals or more, oldest first."""
    low, high = min(*totals, average) - 1, max(*totals, average) + 1

    def height_of(total: float) -> float:
        return round(HEIGHT * (high - total) / (high - low), 1)

    step = WIDTH / (len(totals) - 1)
    dots = [Dot(total, round(n * step, 1), height_of(total)) for n, total in enumerate(totals)]
    return FormChart(dots, height_of(average), max(dots), min(dots))
