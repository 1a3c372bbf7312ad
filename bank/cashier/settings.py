"""The banker changes the bank's settings."""

from datetime import datetime

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.ledger import CASH, HOUSE
from bank.refusals import ChipsInUse
from bank.store.settings import Chips, change_settings, read_settings
from bank.tables.room import touch_room
from bank.tables.tallies import tonight


def revise_settings(
    session: Session, changes: dict[str, object], actor: Person, now: datetime
) -> None:
    """What a chip is cannot change under the players who hold them. A value may be named once."""
    actor.require(Role.BANKER)
    before, after = read_settings(session), change_settings(session, **changes)
    books = ledger.lock(session, now)
    held = -books.balance(CASH) - books.balance(HOUSE)
    if held and after.chips is not before.chips:
        raise ChipsInUse(f"Players still hold {held:,} chips. Take them back first.", "chips")
    was, will_be = (before.cash_value, before.currency), (after.cash_value, after.currency)
    is_revalued = before.cash_value and was != will_be
    if held and is_revalued:
        raise ChipsInUse(
            f"Players hold {held:,} chips at the old value. Cash them out first.", "chip_value"
        )
    # The box is counted at one value for the whole night, and not at all with play chips.
    skips_count = before.chips is not Chips.PLAY and after.chips is Chips.PLAY
    if (is_revalued or skips_count) and tonight(session).games:
        raise ChipsInUse(
            "Tonight's games were played for the old chips. Close the night first.",
            "chips" if skips_count else "chip_value",
        )
    touch_room(session)
