"""Holding the legs table to the journal, many entries at a time, which is far quicker."""

from collections import defaultdict
from itertools import islice

from bank.audit.raw_tables import RawTables, Row
from bank.audit.report import Findings

_LEGS = "SELECT entry, account, amount, balance FROM legs ORDER BY entry"
_ROWS_A_READ = 100


class StoredLegs:
    def __init__(self, findings: Findings, tables: RawTables) -> None:
        self._findings = findings
        self._rows = tables.rows(_LEGS)
        # Read, and not yet compared.
        self._ahead: set[Row] = set()
        self._reached: object = 0

    def compare(self, due: set[Row], games: dict[int, int | None], last: float) -> None:
        """Takes the rows due up to entry `last`, and the game of each entry that was booked."""
        while _is_within(self._reached, last) and (rows := list(islice(self._rows, _ROWS_A_READ))):
            self._ahead.update(rows)
            self._reached = rows[-1][0]
        missing = due - self._ahead
        self._ahead -= due
        surplus = {row for row in self._ahead if _is_within(row[0], last)}
        self._ahead -= surplus
        self._tell(missing, surplus, games)

    def _tell(self, missing: set[Row], surplus: set[Row], games: dict[int, int | None]) -> None:
        faults: defaultdict[int, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, rows in enumerate((missing, surplus)):
            for row in rows:
                faults[row[0] if type(row[0]) is int else 0][side].append(str(row[1:]))
        for entry, sides in sorted(faults.items()):
            self._findings.entry, self._findings.game = entry or None, games.get(entry)
            subject = (
                "its stored legs (account, amount, balance)"
                if entry in games
                else "the stored legs of a missing or unreadable entry"
            )
            self._findings.add(subject, *(", ".join(sorted(side)) or None for side in sides))


def _is_within(entry: object, last: float) -> bool:
    """SQLite lets a damaged row hold anything for its entry."""
    return type(entry) is not int or entry <= last
