"""The bank's signed word that its journal, up to one entry, is what it is."""

from typing import Annotated, Any, Literal

import orjson
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.fairness import canonical, sha256_hex
from bank.refusals import NotFound, UnreadableFile
from bank.store.keys import signing_key
from bank.store.models import JournalEntry

# So that nothing else the key may ever sign can pass for a receipt.
_DOMAIN = "hooligan-bank receipt 1"
_NUMBERS = range(1, 2**53)


def receipt_for(session: Session, number: int) -> dict[str, Any]:
    """Whether the caller may see this entry is for the caller to decide."""
    query = select(JournalEntry.body, JournalEntry.hash).where(JournalEntry.number == number)
    row = session.execute(query).first() if 0 < number < _NUMBERS.stop else None
    if row is None:
        raise NotFound(f"There is no entry {number}.")
    key = signing_key(session)
    return {
        "format": 1,
        "public_key": key.public_key().public_bytes_raw().hex(),
        "number": number,
        "hash": row.hash,
        "entry": orjson.loads(row.body),
        "signature": key.sign(_message(number, row.hash)).hex(),
    }


class Receipt(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, extra="allow")

    format: Literal[1]
    public_key: str
    number: Annotated[int, Field(ge=_NUMBERS.start, lt=_NUMBERS.stop)]
    hash: str
    entry: dict[str, Any]
    signature: str

    def flaw(self) -> str | None:
        """Why this is not a receipt as its key's owner gave it out, if it is not."""
        if not is_signed(self.public_key, self.number, self.hash, self.signature):
            return "its signature does not fit its key, number and hash"
        if self.model_extra:
            return f"it has a field that nobody signed, {next(iter(self.model_extra))!r}"
        try:
            is_intact = sha256_hex(canonical(self.entry)) == self.hash
        except orjson.JSONEncodeError:
            is_intact = False
        return None if is_intact else "the entry in it is not the one that was signed"


def read_receipt(document: object) -> Receipt:
    if isinstance(document, dict) and "seats" in document and "signature" not in document:
        raise UnreadableFile(
            "This is a game's record, not a receipt. Check it by itself: hooligan verify FILE"
        )
    try:
        return Receipt.model_validate(document)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        cause = f"{first['loc'][0]}: {first['msg']}" if first["loc"] else "it is no JSON object"
        if first["type"] == "missing":
            cause = f'it has no "{first["loc"][0]}"'
        raise UnreadableFile(f"This is not a receipt ({cause}).") from None


def is_signed(public_key: str, number: int, entry_hash: str, signature: str) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
        key.verify(bytes.fromhex(signature), _message(number, entry_hash))
    except (InvalidSignature, ValueError):
        return False
    return True


def _message(number: int, entry_hash: str) -> bytes:
    return f"{_DOMAIN}:{number}:{entry_hash}".encode()
