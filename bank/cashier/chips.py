"""What a chip is, and is worth, as the journal states it."""

from sqlalchemy.orm import Session

from bank.ledger import Draft, EntryKind
from bank.ledger.journal import Filter, read_page
from bank.store.settings import Settings


def value_terms(settings: Settings) -> dict[str, str]:
    """Empty where a chip has no value."""
    value = settings.cash_value
    return {"chip_value": f"{value.normalize():f}", "currency": settings.currency} if value else {}


def chips_draft(settings: Settings) -> Draft:
    return Draft(EntryKind.CHIPS, data={"chips": settings.chips.value, **value_terms(settings)})


def value_terms_at(session: Session, number: int) -> dict[str, str]:
    """By the last word on chips up to that entry."""
    said = read_page(session, Filter(kind=EntryKind.CHIPS), number + 1, size=1).lines
    return {key: text for line in said for key, text in line.entry.data.items() if key != "chips"}
