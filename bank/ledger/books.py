"""Posting. It uses SQLAlchemy Core: the ORM would more than double the time under the lock."""

import secrets
from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from bank.fairness import canonical, sha256_hex
from bank.ledger.entries import Draft, Entry, note_hash, timestamp
from bank.ledger.names import CASH, HOUSE
from bank.refusals import NotEnoughChips
from bank.store.dialects import upsert
from bank.store.models import Balance, Head, JournalEntry, JournalLeg, Note

# Locking the newest entry instead would let two writers on PostgreSQL fork the chain.
_LOCK_HEAD = select(Head.number, Head.hash, Head.at).where(Head.id == 1).with_for_update()
_BALANCES = select(Balance.account, Balance.chips).where(
    Balance.account.in_(bindparam("accounts", expanding=True))
)


def balance(session: Session, account: str) -> int:
    """For showing. To decide anything, use `Books.balance`."""
    return session.scalar(select(Balance.chips).where(Balance.account == account)) or 0


def lock(session: Session, now: datetime) -> "Books":
    """Takes the ledger's lock until the transaction ends. Lock any game first."""
    books = session.info.get("books")
    if not isinstance(books, Books):
        books = session.info["books"] = Books(session, now)
    return books


class Books:
    """The ledger while its lock is held. Get one from `lock`."""

    def __init__(self, session: Session, now: datetime) -> None:
        self.session = session
        self._connection = session.connection()
        self.number, self.hash, last_posted = self._connection.execute(_LOCK_HEAD).one()
        # The journal stays in order even if the system clock steps back.
        latest = max(now, last_posted)
        self.now = latest.replace(microsecond=latest.microsecond // 1000 * 1000)
        self._balances: dict[str, int] = {}

    def balance(self, account: str) -> int:
        self._load([account])
        return self._balances[account]

    def post(self, draft: Draft, actor_id: int | None) -> Entry:
        after = self._balances_after(draft)
        number = self.number + 1
        fields = {
            "number": number,
            "previous": self.hash,
            "at": timestamp(self.now),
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
            at=self.now,
            kind=draft.kind,
            actor=actor_id,
            legs=tuple(draft.legs),
            data=draft.data,
            note=draft.note,
        )
        self._store(entry, body.decode(), salt, after)
        self.number, self.hash = entry.number, entry.hash
        self._balances |= after
        return entry

    def _load(self, accounts: Iterable[str]) -> None:
        if unread := [account for account in accounts if account not in self._balances]:
            self._balances |= dict.fromkeys(unread, 0)
            for account, chips in self._connection.execute(_BALANCES, {"accounts": unread}):
                self._balances[account] = chips

    def _balances_after(self, draft: Draft) -> dict[str, int]:
        amounts = dict(draft.legs)
        if sum(amounts.values()) != 0 or len(amounts) != len(draft.legs):
            raise ValueError(f"A {draft.kind} entry must balance and name each account once.")
        self._load(amounts)
        for account, amount in amounts.items():
            has = self._balances[account]
            if has + amount < 0 and account != CASH:
                who = "The bankroll" if account == HOUSE else "The player"
                raise NotEnoughChips(
                    f"{who} has {has:,} chips free, {-amount - has:,} short of {-amount:,}.",
                    "amount",
                )
        return {account: self._balances[account] + amount for account, amount in amounts.items()}

    def _store(self, entry: Entry, body: str, salt: str, after: dict[str, int]) -> None:
        execute = self._connection.execute
        head = {"number": entry.number, "hash": entry.hash, "at": entry.at}
        searchable = {
            "kind": entry.kind.value,
            "game_id": entry.data.get("game"),
            "table_id": entry.data.get("table"),
            "reverses": entry.data.get("reverses"),
        }
        execute(insert(JournalEntry), head | searchable | {"body": body})
        if entry.note is not None:
            execute(insert(Note), {"entry": entry.number, "salt": salt, "text": entry.note})
        if legs := [
            {"account": name, "entry": entry.number, "amount": amount, "balance": after[name]}
            for name, amount in entry.legs
        ]:
            execute(insert(JournalLeg), legs)
        if holding := [{"account": name, "chips": chips} for name, chips in after.items() if chips]:
            statement = upsert(self.session, Balance)
            new_chips = {"chips": statement.excluded.chips}
            execute(
                statement.on_conflict_do_update(index_elements=["account"], set_=new_chips), holding
            )
        if emptied := [name for name, chips in after.items() if not chips]:
            execute(delete(Balance).where(Balance.account.in_(emptied)))
        execute(update(Head), head)
