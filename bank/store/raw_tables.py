"""Streaming rows with plain SQL and no column types: conversion is slow, and would trip over
damaged values."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy.orm import Session

Row = tuple[Any, ...]

# The record of a full table is about 250 KB.
_BATCH = 100
_AS_BYTES = {"sqlite": "CAST({} AS BLOB)", "postgresql": "convert_to({}, 'UTF8')"}
_AS_TEXT = {"sqlite": "{}", "postgresql": "to_char({}, 'YYYY-MM-DD HH24:MI:SS.US')"}
_ENTRIES = """
    SELECT {body}, e.hash, {record}, n.salt, n.text,
           e.number, e.kind, {at}, e.game_id, e.table_id, e.reverses
    FROM entries e LEFT JOIN notes n ON n.entry = e.number {join} ORDER BY e.number
"""


class EntryRow(NamedTuple):
    body: bytes
    hash: str
    record: bytes | None
    salt: str
    note: str | None
    number: int
    kind: str
    at: str
    game_id: int | None
    table_id: int | None
    reverses: int | None


class RawTables(ExitStack):
    """Its cursors are closed when its `with` block ends."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._connection = session.connection()
        self._dialect = self._connection.dialect.name
        self.as_text = _AS_TEXT[self._dialect].format

    def rows(self, query: str) -> Iterator[Row]:
        result = self._connection.exec_driver_sql(query, execution_options={"stream_results": True})
        self.enter_context(result)
        return map(tuple, chain.from_iterable(result.partitions(_BATCH)))

    def entries(self, *, with_records: bool) -> Iterator[EntryRow]:
        as_bytes = _AS_BYTES[self._dialect].format
        query = _ENTRIES.format(
            body=as_bytes("e.body"),
            at=self.as_text("e.at"),
            record=as_bytes("r.body") if with_records else "NULL",
            join="LEFT JOIN records r ON r.entry = e.number" if with_records else "",
        )
        return map(EntryRow._make, self.rows(query))
