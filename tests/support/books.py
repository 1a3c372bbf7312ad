"""Checking the stored journal from its bytes, with none of the product's own checking."""

import hashlib
import json
from collections import Counter
from datetime import datetime

import rfc8785
from sqlalchemy import select

from bank.store.models import Balance, Head, JournalEntry, JournalLeg


def checked_journal(store):
    """Every entry's fields, oldest first, once chain, legs and balances are seen to agree."""
    with store.read() as session:
        rows = session.scalars(select(JournalEntry).order_by(JournalEntry.number)).all()
        legs = {(leg.entry, leg.account): leg for leg in session.scalars(select(JournalLeg))}
        balances = {row.account: row.chips for row in session.scalars(select(Balance))}
        head = session.get(Head, 1)
    journal, previous, running = [], "0" * 64, Counter()
    for number, row in enumerate(rows, 1):
        fields = json.loads(row.body)
        assert row.body.encode() == rfc8785.dumps(fields)
        assert row.hash == hashlib.sha256(row.body.encode()).hexdigest()
        assert (row.number, fields["number"], fields["previous"]) == (number, number, previous)
        assert row.at == datetime.fromisoformat(fields["at"])
        assert sum(amount for _, amount in fields["legs"]) == 0
        for account, amount in fields["legs"]:
            running[account] += amount
            leg = legs.pop((number, account))
            assert (leg.amount, leg.balance) == (amount, running[account])
            assert running[account] >= 0 or account == "cash"
        journal.append(fields)
        previous = row.hash
    assert not legs
    assert [row.at for row in rows] == sorted(row.at for row in rows)
    assert (head.number, head.hash) == (len(rows), previous)
    assert balances == {account: chips for account, chips in running.items() if chips}
    return journal


def entries_of(store, kind):
    return [entry for entry in checked_journal(store) if entry["kind"] == kind]
