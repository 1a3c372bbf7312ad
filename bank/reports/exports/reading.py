"""Entries and names, for the exports that people read."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.ledger import Entry
from bank.refusals import UnusableDatabase
from bank.store.models import Account
from bank.store.raw_tables import RawTables

_ENTRIES = """
    SELECT e.number, e.body, e.hash, n.text FROM entries e LEFT JOIN notes n ON n.entry = e.number
    WHERE e.number BETWEEN {first:d} AND {last:d} ORDER BY e.number
"""


def entries_between(tables: RawTables, first: int = 1, last: int = 2**53) -> Iterator[Entry]:
    for number, *row in tables.rows(_ENTRIES.format(first=first, last=last)):
        try:
            entry = Entry.parse(*row)
        except (ValueError, KeyError, TypeError):
            raise UnusableDatabase(f"Entry {number} is damaged. Run an audit.") from None
        yield entry


def names_of_people(session: Session) -> dict[int | None, str]:
    return {row.id: row.name for row in session.execute(select(Account.id, Account.name))}
