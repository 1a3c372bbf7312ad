"""The journal as JSON Lines, with the hashed bytes exactly as they are stored."""

from typing import BinaryIO

import orjson
from sqlalchemy.orm import Session

from bank.store.raw_tables import RawTables


def write_journal(session: Session, output: BinaryIO) -> None:
    with RawTables(session) as tables:
        for row in tables.entries(with_records=True):
            line: dict[str, object] = {"entry": orjson.Fragment(row.body), "hash": row.hash}
            if row.note is not None:
                line["note"] = {"salt": row.salt, "text": row.note}
            if row.record is not None:
                line["record"] = orjson.Fragment(row.record)
            output.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
