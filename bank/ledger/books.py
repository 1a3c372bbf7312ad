"""Posting: the one way in which chips move."""

import secrets
from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session

from bank.fairness import canonical, sha256_hex
from bank.ledger import wrong_clock
from bank.ledger.entries import Draft, Entry, note_hash, timestamp
from bank.ledger.names import CASH, HOUSE
from bank.ledger.rows import rows_for
from bank.refusals import NotEnoughChips
from bank.store.models import Balance, EntryTime, Note
from bank.store.transactions import POSTED
from bank.words import ngettext

_BALANCE = select(Balance.chips).where(Balance.account == bindparam("account"))


def balance(session: Session, account: str) -> int:
    """For showing. To decide anything, use `Books.balance`."""
    return session.scalar(_BALANCE, {"account": account}) or 0


def lock(session: Session, now: datetime) -> "Books":
    """Takes the ledger's lock until the transaction ends. Lock any game first."""
    books = session.info.get("books")
    if not isinstance(books, Books):
        books = session.info["books"] = Books(session, now)
    return books


def _to_the_millisecond(moment: datetime) -> datetime:
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


class Books:
    """The ledger while its lock is held. Get one from `lock`."""

    def __init__(self, session: Session, now: datetime) -> None:
        self.session = session
        self._rows = rows_for(session.connection())
        self.number, self.hash, self._last_posted, last = self._rows.lock_head()
        wrong_clock.follow(session, last, _to_the_millisecond(now), self.number)
        self.now = _to_the_millisecond(last if now < last <= now + wrong_clock.SLACK else now)
        self._balances: dict[str, int] = {}

    def balance(self, account: str) -> int:
        self._load([account])
        return self._balances[account]

    def post(self, draft: Draft, actor_id: int | None) -> Entry:
        after = self._balances_after(draft)
        number = self.number + 1
        # The journal stays in order even if the clock goes back.
        at = max(self.now, _to_the_millisecond(self._last_posted))
        fields = {
            "number": number,
            "previous": self.hash,
            "at": timestamp(at),
            "kind": draft.kind.value,
            "actor": actor_id,
            "legs": [list(leg) for leg in draft.legs],
            "data": draft.data,
        }
        salt = ""
        if draft.note is not None:
            salt = secrets.token_hex(16)
            fields["note"] = note_hash(salt, draft.note)
        body = canonical(fields)
        entry = Entry(
            number=number,
            hash=sha256_hex(body),
            at=at,
            kind=draft.kind,
            actor=actor_id,
            legs=tuple(draft.legs),
            data=draft.data,
            note=draft.note,
            clock_at=self.now if self.now < at else None,
        )
        self._rows.post(entry, body.decode(), after)
        if draft.note is not None:
            self.session.execute(insert(Note), {"entry": number, "salt": salt, "text": draft.note})
        if entry.clock_at:
            self.session.execute(insert(EntryTime), {"entry": number, "at": entry.clock_at})
        self.number, self.hash = entry.number, entry.hash
        self.session.info[POSTED] = self.number, self.hash
        self._balances |= after
        return entry

    def _load(self, accounts: Iterable[str]) -> None:
        if unread := [account for account in accounts if account not in self._balances]:
            self._balances |= dict.fromkeys(unread, 0)
            self._balances.update(self._rows.balances(unread))

    def _balances_after(self, draft: Draft) -> dict[str, int]:
        amounts = dict(draft.legs)
        if sum(amounts.values()) != 0 or len(amounts) != len(draft.legs):
            raise ValueError(f"A {draft.kind} entry must balance and name each account once.")
        self._load(amounts)
        for account, amount in amounts.items():
            has = self._balances[account]
            if has + amount < 0 and account != CASH:
                raise NotEnoughChips(_too_few(account, has, -amount), "amount")
        return {account: self._balances[account] + amount for account, amount in amounts.items()}


def _too_few(account: str, has: int, needs: int) -> str:
    if account == HOUSE:
        return ngettext(
            "The bankroll has only %(num)s chip available, and this needs %(needed)s.",
            "The bankroll has only %(num)s chips available, and this needs %(needed)s.",
            has,
            needed=needs,
        )
    return ngettext(
        "The player has only %(num)s chip available, and this needs %(needed)s.",
        "The player has only %(num)s chips available, and this needs %(needed)s.",
        has,
        needed=needs,
    )
