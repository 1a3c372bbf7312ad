"""Streaming rows with plain SQL and no column types: conversion is slow, and would trip over
damaged values."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import Any

from sqlalchemy.orm import Session

Row = tuple[Any, ...]

_BATCH = 200
_AS_BYTES = {"sqlite": "CAST({} AS BLOB)", "postgresql": "convert_to({}, 'UTF8')"}
_AS_TEXT = {"sqlite": "{}", "postgresql": "to_char({}, 'YYYY-MM-DD HH24:MI:SS.US')"}
_ENTRIES = """
    SELECT {body}, e.hash, {record}, n.salt, n.text,
           e.number, e.kind, {at}, e.game_id, e.table_id, e.reverses
    FROM entries e LEFT JOIN notes n ON n.entry = e.number {join} ORDER BY e.number
"""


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
        if self._dialect == "sqlite":
            # The driver's cursor streams tuples itself, in half the time.
            return iter(result.cursor)  # type: ignore[call-overload,no-any-return]
        return map(tuple, chain.from_iterable(result.partitions(_BATCH)))

    def entries(self, *, with_records: bool) -> Iterator[Row]:
        """Body, hash, record, salt and note, and then the columns that are kept for searching."""
        as_bytes = _AS_BYTES[self._dialect].format
        query = _ENTRIES.format(
            body=as_bytes("e.body"),
            at=self.as_text("e.at"),
            record=as_bytes("r.body") if with_records else "NULL",
            join="LEFT JOIN records r ON r.entry = e.number" if with_records else "",
        )
        return self.rows(query)
