"""Holding the legs table to the journal, an entry at a time."""

from collections import Counter
from itertools import groupby
from math import inf
from operator import itemgetter

from bank.audit.report import Findings
from bank.store.raw_tables import RawTables, Row

_LEGS = "SELECT entry, account, amount, balance FROM legs ORDER BY entry"
_OF_AN_ENTRY = "its stored legs (account, amount, balance)"
_OF_NO_ENTRY = "the stored legs of a missing or unreadable entry"


class StoredLegs:
    def __init__(self, tables: RawTables) -> None:
        self.findings = Findings()
        by_entry = groupby(tables.rows(_LEGS), itemgetter(0))
        self._by_entry = ((entry, [row[1:] for row in rows]) for entry, rows in by_entry)
        self._next = next(self._by_entry, None)

    def compare(self, entry: int, game: int | None, due: list[Row]) -> None:
        stored = self._take(entry)
        if len(stored) != len(due) or set(stored) != set(due):
            self._tell(entry, game, _OF_AN_ENTRY, Counter(due), Counter(stored))

    def finish(self) -> Findings:
        self._take(inf)
        return self.findings

    def _take(self, wanted: float) -> list[Row]:
        """Any legs that are passed on the way belong to no entry."""
        while self._next:
            entry, rows = self._next
            # SQLite lets a damaged row hold anything for its entry.
            number = entry if type(entry) is int else None
            if number is not None and number > wanted:
                break
            self._next = next(self._by_entry, None)
            if number == wanted:
                return rows
            self._tell(number, None, _OF_NO_ENTRY, Counter(), Counter(rows))
        return []

    def _tell(
        self, entry: int | None, game: int | None, what: str, due: Counter[Row], found: Counter[Row]
    ) -> None:
        self.findings.entry, self.findings.game = entry, game
        self.findings.add(what, _spelled(due - found), _spelled(found - due))


def _spelled(rows: Counter[Row]) -> str | None:
    return ", ".join(sorted(map(str, rows.elements()))) or None
