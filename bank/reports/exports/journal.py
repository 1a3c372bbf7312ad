"""The journal as JSON Lines, with the hashed bytes exactly as they are stored."""

from typing import BinaryIO

import orjson
from sqlalchemy.orm import Session

from bank.store.raw_tables import RawTables


def write_journal(session: Session, output: BinaryIO) -> None:
    with RawTables(session) as tables:
        for body, entry_hash, record, salt, text, *_ in tables.entries(with_records=True):
            line = {"entry": orjson.Fragment(body), "hash": entry_hash}
            if text is not None:
                line["note"] = {"salt": salt, "text": text}
            if record is not None:
                line["record"] = orjson.Fragment(record)
            output.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
