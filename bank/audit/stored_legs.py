"""Holding the legs table to the journal: first whether it differs, and only then where."""

import marshal
import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice, repeat

from bank.audit.report import Findings
from bank.store.raw_tables import RawTables, Row

_LEGS = "SELECT entry, account, amount, balance FROM legs"
_ROWS_A_READ = 100
# Version 2 spells equal rows alike; later ones refer back to objects already written.
_MARSHAL_VERSION = 2


class LegsDigest:
    """A sum of hashes, which spares sorting the table into the journal's order.

    Python hashes bytes with SipHash under a key drawn for each run, so rows cannot be prepared
    to give the right sum. Where that key is fixed, the sum is not trusted.
    """

    def __init__(self) -> None:
        self._sum = 0

    def expect(self, due: list[Row], _games: object, _last: float) -> None:
        self._sum += _sum_of_hashes(due)

    def matches(self, tables: RawTables) -> bool:
        is_keyed = os.environ.get("PYTHONHASHSEED", "") in ("", "random")
        return is_keyed and _sum_of_hashes(tables.rows(_LEGS)) == self._sum


def _sum_of_hashes(rows: Iterable[Row]) -> int:
    return sum(map(hash, map(marshal.dumps, rows, repeat(_MARSHAL_VERSION))))


class StoredLegs:
    """Compares many entries at a time, which is far quicker than one by one."""

    def __init__(self, findings: Findings, tables: RawTables) -> None:
        self._findings = findings
        self._rows = tables.rows(f"{_LEGS} ORDER BY entry")
        # Read, and not yet compared.
        self._ahead: Counter[Row] = Counter()
        self._reached: object = 0

    def expect(self, due: list[Row], games: dict[int, int | None], last: float) -> None:
        """Takes the rows due up to entry `last`, and the game of each entry that was booked."""
        while _is_within(self._reached, last) and (rows := list(islice(self._rows, _ROWS_A_READ))):
            self._ahead.update(rows)
            self._reached = rows[-1][0]
        expected = Counter(due)
        missing = expected - self._ahead
        self._ahead -= expected
        surplus = Counter(row for row in self._ahead.elements() if _is_within(row[0], last))
        self._ahead -= surplus
        self._tell(missing.elements(), surplus.elements(), games)

    def _tell(
        self, missing: Iterable[Row], surplus: Iterable[Row], games: dict[int, int | None]
    ) -> None:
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
