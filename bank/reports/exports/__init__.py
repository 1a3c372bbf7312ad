"""The books as files. Each is streamed, so none need fit in memory."""

from datetime import datetime
from enum import StrEnum
from typing import BinaryIO

from sqlalchemy.orm import Session

from bank.reports.exports.accounting import write_beancount, write_hledger
from bank.reports.exports.journal import write_journal
from bank.reports.exports.spreadsheet import write_csv


class ExportFormat(StrEnum):
    JOURNAL = "journal"
    CSV = "csv"
    HLEDGER = "hledger"
    BEANCOUNT = "beancount"

    @property
    def suffix(self) -> str:
        """With its dot."""
        return {"journal": ".jsonl", "hledger": ".journal"}.get(self, f".{self}")

    @property
    def mimetype(self) -> str:
        return {"journal": "application/jsonl", "csv": "text/csv"}.get(self, "text/plain")


def write_export(
    session: Session,
    format: ExportFormat,
    output: BinaryIO,
    since: datetime | None = None,
    until: datetime | None = None,
) -> None:
    """The session must be a snapshot, as from `Store.read`.

    CSV holds what was posted at `since` or later, and before `until`. The others are always whole.
    """
    match ExportFormat(format):
        case ExportFormat.JOURNAL:
            write_journal(session, output)
        case ExportFormat.CSV:
            write_csv(session, output, since, until)
        case ExportFormat.HLEDGER:
            write_hledger(session, output)
        case ExportFormat.BEANCOUNT:
            write_beancount(session, output)
