"""Holding an export to what was written down elsewhere: a receipt, or a head on paper.

A chain alone cannot show that its tail was cut off, or that all of it was rewritten.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bank.audit.receipts import Receipt, is_signed
from bank.audit.report import AuditReport, key_fingerprint

_HEAD = re.compile(r"([1-9][0-9]{0,14}):([0-9a-f]{64})(?::([0-9a-f]{128}))?")
_NO_KEY = " A head names no key, so it could also be another bank's. A receipt would tell."


class NotedHead(NamedTuple):
    number: int
    hash: str
    # A receipt's, when the head was read from a QR code.
    signature: str | None = None

    @classmethod
    def parse(cls, text: str) -> "NotedHead | None":
        """It may have been typed from paper, in groups or in capitals."""
        found = _HEAD.fullmatch(re.sub(r"[\s,]", "", text).lower())
        return cls(int(found[1]), found[2], found[3]) if found else None


def receipt_fault(receipt: Receipt, report: AuditReport, hashes: Mapping[int, str]) -> str | None:
    if flaw := receipt.flaw():
        return f"the receipt is forged or altered: {flaw}. It says nothing about the export."
    if report.public_key and bytes.fromhex(receipt.public_key).hex() != report.public_key:
        return (
            f"signed by another bank: its key is {key_fingerprint(receipt.public_key)}, "
            f"and the export's is {key_fingerprint(report.public_key)}."
        )
    fault = _difference(NotedHead(receipt.number, receipt.hash), report, hashes)
    return fault and fault + _restores(report, receipt.number, str(receipt.entry.get("at")))


def head_fault(head: NotedHead, report: AuditReport, hashes: Mapping[int, str]) -> str | None:
    if head.signature and not is_signed(
        report.public_key or "", head.number, head.hash, head.signature
    ):
        return "not signed with this export's key: it is mistyped, forged or another bank's."
    fault = _difference(head, report, hashes)
    if fault is None:
        return None
    if head.signature:
        return f"{fault}{_restores(report, head.number)} This bank signed that head."
    if head.number == 1 and 1 in hashes:
        return (
            f"{fault} Entry 1 holds the key, so unless the hash is mistyped or the opening "
            "was rewritten, these books are signed by another bank."
        )
    return fault + _restores(report, head.number) + _NO_KEY


def _restores(report: AuditReport, number: int, posted_at: str = "") -> str:
    """Those that could have lost this entry. They explain a fault, but do not excuse it."""
    return "".join(
        f" The bank was restored from a backup in entry {restore.entry}, at {restore.at}, "
        f"which dropped whatever had followed entry {restore.entry - 1}."
        for restore in report.restores
        if restore.entry <= number and posted_at <= restore.at
    )


def _difference(head: NotedHead, report: AuditReport, hashes: Mapping[int, str]) -> str | None:
    found = hashes.get(head.number)
    if found == head.hash:
        return None
    if found is None and head.number > report.head_number:
        return f"the export ends before this entry, at entry {report.head_number}."
    return f"this entry differs: expected the hash {head.hash}, found {found or 'no such entry'}."
