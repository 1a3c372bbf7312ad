"""Bands that can be read, but perhaps not as they were meant."""

import re
from collections.abc import Iterator

from bank.odds.kinds.totals import Band
from bank.odds.reading.key_lines import KeyLines
from bank.odds.reading.spelling import parse_prize, parse_totals

# The average under score play. The further from it, the rarer a total is.
_USUAL_TOTAL = 67
_PERHAPS_THOUSANDS = re.compile(r"(?<![0-9])([1-9][0-9]{0,2})\.([0-9]{2}0)(?![0-9])")


def doubts_about(pays: dict[str, str], lines: KeyLines) -> Iterator[str]:
    """`pays` has already been read without a refusal."""
    bands = {key: Band(*parse_totals(key), *parse_prize(odds)) for key, odds in pays.items()}
    for key, band in bands.items():
        line = lines.line(("pays", key))
        opening = f"{f'Line {line}: ' if line else ''}'{pays[key].strip()}' for {band.totals}"
        if 1 < band.returns < 2 and any(_outpays(other, band) for other in bands.values()):
            winnings = band.returns - 1
            yield (
                f"{opening} was read as {band.wording}, which is less than a commoner total "
                f"pays. If you meant {winnings.denominator} to {winnings.numerator}, write that."
            )
        if match := _PERHAPS_THOUSANDS.search(pays[key]):
            yield (
                f"{opening} was read as {band.wording}. If the point marks thousands, "
                f"write {match[1]}{match[2]}."
            )


def _outpays(common: Band, rare: Band) -> bool:
    return _rarity(common) < _rarity(rare) and common.returns > rare.returns


def _rarity(band: Band) -> int:
    return max(0, band.low - _USUAL_TOTAL, 0 if band.high is None else _USUAL_TOTAL - band.high)
