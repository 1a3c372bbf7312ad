"""Every kind of entry, and the legs that it must have.

A rule is given the books so far, and an entry's data and legs. It notes what later
entries will need, and returns the legs that are due. A new kind needs one line in `RULES`.
"""

from collections.abc import Callable

from bank.audit.books_so_far import BooksSoFar, Data, Legs
from bank.audit.entries import games, management, money
from bank.ledger.kinds import EntryKind

RULES: dict[EntryKind, Callable[[BooksSoFar, Data, Legs], Legs]] = {
    EntryKind.OPENED: management.opened,
    EntryKind.DEPOSIT: money.deposit,
    EntryKind.WITHDRAWAL: money.withdrawal,
    EntryKind.MONEY: money.other_money,
    EntryKind.REVERSAL: money.reversal,
    EntryKind.FEE: games.fee,
    EntryKind.LEAVE: games.leave,
    EntryKind.SETTLEMENT: games.settlement,
    EntryKind.VOID: games.void,
    EntryKind.RELEASE: games.release,
    EntryKind.DECLINE: games.decline,
    EntryKind.ODDS: management.odds,
    EntryKind.TABLE: management.table,
    EntryKind.CHIPS: money.chips,
    EntryKind.ROLE: management.role,
    EntryKind.ACCESS: management.about_a_person,
    EntryKind.ERASURE: management.about_a_person,
    EntryKind.RENAME: management.about_a_person,
    EntryKind.MERGE: management.merge,
    EntryKind.DUTY: management.duty,
    EntryKind.CORRECTION: games.correction,
    EntryKind.JACKPOT: games.moved,
    EntryKind.DIFFERENCE: money.difference,
    EntryKind.NIGHT: money.night,
    EntryKind.BACKUP: management.backup,
    EntryKind.RESTORE: management.restore,
}
