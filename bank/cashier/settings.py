"""The banker changes the bank's settings. What a chip is, and is worth, goes in the journal."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.cashier import queue
from bank.cashier.transfers import Method
from bank.games.tallies import tonight
from bank.ledger import CASH, HOUSE, Draft, Entry, EntryKind
from bank.ledger.journal import Filter, read_page
from bank.refusals import ChipsInUse
from bank.seasons.planning import move_seasons_to
from bank.store.models import JournalEntry, Table
from bank.store.settings import Chips, Settings, change_settings, lock_settings
from bank.tables.jackpots import jackpots_held
from bank.tables.state import touch_room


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


def first_value_terms_after(session: Session, number: int) -> dict[str, str]:
    later = select(JournalEntry.number).where(
        JournalEntry.kind == EntryKind.CHIPS, JournalEntry.number > number
    )
    numbers = session.scalars(later.order_by(JournalEntry.number)).all()
    return next(filter(None, (value_terms_at(session, each) for each in numbers)), {})


def revise_settings(
    session: Session, changes: dict[str, object], actor: Person, now: datetime
) -> None:
    """What a chip is cannot change under the players who hold them. A value may be named once."""
    actor.require(Role.BANKER)
    before, after = lock_settings(session), change_settings(session, **changes)
    books = ledger.lock(session, now)
    held = -books.balance(CASH) - books.balance(HOUSE)
    is_revalued = before.cash_value and value_terms(before) != value_terms(after)
    if held and after.chips is not before.chips:
        _require_more_than_jackpots(session, held, "chips")
        raise ChipsInUse(f"Players still hold {held:,} chips. Take them back first.", "chips")
    if held and is_revalued:
        _require_more_than_jackpots(session, held, "chip_value")
        raise ChipsInUse(
            f"Players hold {held:,} chips at the old value. Cash them out first.", "chip_value"
        )
    # The box is counted at one value for the whole night, and not at all with play chips.
    skips_count = before.chips is not Chips.PLAY and after.chips is Chips.PLAY
    if is_revalued or skips_count:
        _require_nothing_to_count(session, "chips" if skips_count else "chip_value")
    if before.box_currency != after.box_currency:
        _require_no_other_cash(session, "chips" if after.chips is not before.chips else "currency")
    if chips_draft(after) != chips_draft(before):
        books.post(chips_draft(after), actor.id)
    # A request is kept in chips, which would now cost another sum than the player was shown.
    if value_terms(after) != value_terms(before):
        queue.drop_all(session)
    if after.time_zone != before.time_zone:
        move_seasons_to(session, after.zone)
    touch_room(session)


def _require_more_than_jackpots(session: Session, held: int, field: str) -> None:
    """The desk cannot take those back, so the usual advice would lead nowhere."""
    if held == sum(jackpots_held(session, session.scalars(select(Table.id))).values()):
        raise ChipsInUse(
            f"Jackpots still hold {held:,} of the players' chips. Move them to the house first.",
            field,
        )


def _require_nothing_to_count(session: Session, field: str) -> None:
    if tonight(session).games:
        raise ChipsInUse(
            "Tonight's games were played for the old chips. Close the night first.", field
        )
    for entry in _standing_tonight(session, EntryKind.DEPOSIT, EntryKind.WITHDRAWAL):
        if entry.data["method"] != Method.FREE and "currency" not in entry.data:
            raise ChipsInUse(
                f"Money changed hands for the old chips tonight, in entry {entry.number}. "
                "Close the night first, or reverse that entry if it was a mistake.",
                field,
            )


def _require_no_other_cash(session: Session, field: str) -> None:
    for entry in _standing_tonight(session, EntryKind.MONEY):
        if entry.data["method"] == Method.CASH and "currency" in entry.data:
            raise ChipsInUse(
                f"Cash in {entry.data['currency']} was booked tonight, in entry {entry.number}, "
                "and the box is counted in one currency. Keep that currency, or close the night "
                "first.",
                field,
            )


def _standing_tonight(session: Session, *kinds: EntryKind) -> Iterator[Entry]:
    """Tonight's entries of those kinds and its reversals, but for any that cancel out."""
    began = tonight(session).after_entry
    of_tonight = JournalEntry.number > began
    undone = set(session.scalars(select(JournalEntry.reverses).where(of_tonight)))
    rows = select(JournalEntry.body, JournalEntry.hash).where(
        of_tonight, JournalEntry.kind.in_([*kinds, EntryKind.REVERSAL])
    )
    for entry in (Entry.parse(*row) for row in session.execute(rows).all()):
        if entry.number not in undone and entry.data.get("reverses", 0) <= began:
            yield entry
