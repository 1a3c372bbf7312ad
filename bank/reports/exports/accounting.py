"""hledger and beancount files. Each ends by asserting the stored balances, so that the tool
itself confirms that the entries add up to them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import BinaryIO, NamedTuple

from sqlalchemy.orm import Session

from bank.cashier.other_money import money_gained
from bank.ledger import CASH, Entry
from bank.ledger.names import owner_of
from bank.reports.exports.journal import entries_between, names_of_people
from bank.store.raw_tables import RawTables
from bank.store.settings import read_settings

_UNIT = "CHIPS"
_TAGS = ("game", "method", "reverses")
# hledger has no escapes, and these two would end a description. Their wide forms look the same.
_HLEDGER_TEXT = str.maketrans(";|", "；｜")
# Money that buys no chips is in its own currency, and so has accounts apart from the chips'.
_MONEY = {
    "cash": "assets:other-money:cash",
    "card": "assets:other-money:card",
    "donation": "income:donations",
    "ticket": "income:tickets",
    "expense": "expenses:general",
    "banked": "assets:banked",
}

Legs = Sequence[tuple[str, int | Decimal]]


class _Transaction(NamedTuple):
    day: date
    number: int
    description: str
    tags: list[tuple[str, int | str]]
    legs: Legs
    unit: str


def write_hledger(session: Session, output: BinaryIO) -> None:
    output.write(f"; {_one_line(read_settings(session).name)}\ncommodity 1. {_UNIT}\n".encode())
    declared: dict[str, None] = {}
    units, day = {_UNIT}, None
    with RawTables(session) as tables:
        for day, number, description, tags, legs, unit in _transactions(session, tables):
            lines = [f"\naccount {account}" for account in _newly_used(legs, declared)]
            if unit not in units:
                units.add(unit)
                lines.append(f"\ncommodity {unit}")
            comment = "  ; " + ", ".join(f"{tag}:{value}" for tag, value in tags) if tags else ""
            lines.append(f"\n{day} ({number}) {description.translate(_HLEDGER_TEXT)}{comment}")
            lines += (f"    {account}  {amount} {unit}" for account, amount in legs)
            _write(output, lines)
        if day:
            stored = _stored_balances(tables, declared).items()
            lines = [f"    {account}  0 {_UNIT} = {chips} {_UNIT}" for account, chips in stored]
            _write(output, [f"\n{day} The bank's stored balances", *lines])


def write_beancount(session: Session, output: BinaryIO) -> None:
    title = _quoted(read_settings(session).name)
    _write(output, [f'option "title" {title}', f'option "operating_currency" "{_UNIT}"'])
    people = names_of_people(session)
    opened: dict[str, None] = {}
    day = None
    with RawTables(session) as tables:
        for day, number, description, tags, legs, unit in _transactions(session, tables):
            lines = []
            for account in _newly_used(legs, opened):
                # The club's currency may change.
                only = f" {_UNIT}" if unit == _UNIT else ""
                lines.append(f"\n{day} open {_beancount_name(account)}{only}")
                if name := people.get(owner_of(account)):
                    lines.append(f"  name: {_quoted(name)}")
            lines += (f"\n{day} * {_quoted(description)}", f"  entry: {number}")
            lines += (f"  {tag}: {_beancount_value(value)}" for tag, value in tags)
            lines += (f"  {_beancount_name(account)}  {amount} {unit}" for account, amount in legs)
            _write(output, lines)
        if day:
            # beancount checks a balance at the start of its day.
            day += timedelta(days=1)
            stored = _stored_balances(tables, opened).items()
            lines = [f"{day} balance {_beancount_name(name)}  {n} {_UNIT}" for name, n in stored]
            _write(output, ["", *lines])


def _transactions(session: Session, tables: RawTables) -> Iterator[_Transaction]:
    zone, people = read_settings(session).zone, names_of_people(session)
    day = date.min
    for entry in entries_between(tables):
        legs, unit = _postings(entry)
        if not legs:
            continue
        # Where clocks go back over midnight, an account must not be used before it is opened.
        day = max(day, entry.dated.astimezone(zone).date())
        owners = dict.fromkeys(owner_of(account) for account, _ in entry.legs)
        names = ", ".join(people[owner] for owner in owners if owner in people)
        words = " - ".join(filter(None, (entry.kind.capitalize(), names, entry.note)))
        tags = [(tag, entry.data[tag]) for tag in _TAGS if tag in entry.data]
        yield _Transaction(day, entry.number, _one_line(words), tags, legs, unit)


def _postings(entry: Entry) -> tuple[Legs, str]:
    if "purpose" not in entry.data:
        return [(_pooled(account), amount) for account, amount in entry.legs], _UNIT
    gained, data = money_gained(entry), entry.data
    return [(_MONEY[data["method"]], gained), (_MONEY[data["purpose"]], -gained)], data["currency"]


def _pooled(account: str) -> str:
    """An account for every game would swamp these tools' reports, so the game is a tag."""
    family, _, rest = account.partition(":")
    if family == "held":
        return f"held:{rest.partition(':')[2]}"
    return family if family == "escrow" else account


def _newly_used(legs: Legs, known: dict[str, None]) -> list[str]:
    new = dict.fromkeys(account for account, _ in legs if account not in known)
    known |= new
    return list(new)


def _stored_balances(tables: RawTables, used: dict[str, None]) -> Counter[str]:
    balances = Counter({account: 0 for account in used if account not in _MONEY.values()})
    for account, chips in tables.rows("SELECT account, chips FROM balances"):
        balances[_pooled(account)] += chips
    return balances


def _beancount_name(account: str) -> str:
    if account in _MONEY.values():
        return ":".join(part.capitalize() for part in account.split(":"))
    return f"{'Equity' if account == CASH else 'Assets'}:{account.capitalize()}"


def _beancount_value(value: int | str) -> str:
    return _quoted(value) if isinstance(value, str) else str(value)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _quoted(text: str) -> str:
    return '"' + _one_line(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _write(output: BinaryIO, lines: list[str]) -> None:
    output.write(("\n".join(lines) + "\n").encode())
