"""What a chip is, and is worth, as the journal states it."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from sqlalchemy.orm import Session

from bank.ledger import Draft, EntryKind
from bank.ledger.journal import Filter, read_page
from bank.store.settings import Settings


class Worth(NamedTuple):
    """Both are None where a chip has no value."""

    chip_value: str | None
    currency: str | None

    @classmethod
    def stated(cls, data: Mapping[str, Any]) -> Self:
        return cls(data.get("chip_value"), data.get("currency"))


def value_terms(settings: Settings) -> dict[str, str]:
    value = settings.cash_value
    return {"chip_value": f"{value.normalize():f}", "currency": settings.currency} if value else {}


def chips_draft(settings: Settings) -> Draft:
    return Draft(EntryKind.CHIPS, data={"chips": settings.chips.value, **value_terms(settings)})


def worth_at(session: Session, number: int) -> Worth:
    """By the last word on chips up to that entry."""
    said = read_page(session, Filter(kind=EntryKind.CHIPS), number + 1, size=1).lines
    return Worth.stated(said[0].entry.data if said else {})
