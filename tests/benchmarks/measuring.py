"""A benchmark's results."""

import time
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    measured: float
    baseline: float
    unit: str
    # The ratio of measured to baseline must stay under this.
    target: float

    @property
    def ratio(self):
        return self.measured / self.baseline

    @property
    def is_met(self):
        return self.ratio < self.target


def timed(work, *arguments):
    """Milliseconds taken, and the answer."""
    start = time.perf_counter()
    answer = work(*arguments)
    return (time.perf_counter() - start) * 1000, answer


def show(title, rows):
    lines = [("work", "measured", "baseline", "ratio", "target", "")]
    for row in rows:
        amounts = (f"{amount:,.2f} {row.unit}" for amount in (row.measured, row.baseline))
        verdict = "met" if row.is_met else "MISSED"
        lines.append((row.work, *amounts, f"{row.ratio:.2f}", f"< {row.target:g}", verdict))
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(f"\n{title}")
    for work, *cells in lines:
        print(work.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
