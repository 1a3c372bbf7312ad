"""How the backups stand, and whether the bank is ready for its doors to open."""

from itertools import islice
from typing import NamedTuple

from bank.accounts.cards import count_stopped
from bank.accounts.people import has_banker
from bank.backups.copies import Copy, furthest_first
from bank.backups.history import History, live_history
from bank.backups.places import BACKUPS, chosen_stick, known_places, search
from bank.ledger import HOUSE, balance
from bank.store.models import Table
from bank.tables.first_night import bankroll_for, set_aside_for_one
from bank.web.context import now, reading, service, settings
from bank.web.public_url import former_address, has_a_phone_come

MOST_OFFERED = 6


class BackupNews(NamedTuple):
    troubles: list[str]
    # A copy with things that these books lack.
    other: Copy | None
    stopped_cards: int


class Offer(NamedTuple):
    copy: Copy
    # Only for a copy of the open bank that has things which it lacks: the last entry in both.
    shared: int | None = None
    difference: str = ""
    is_better: bool = True


class Offers(NamedTuple):
    # The furthest of each bank.
    latest: list[Offer]
    others: list[Offer]
    problems: list[str]


class Readiness(NamedTuple):
    has_a_phone_come: bool
    former_address: str | None
    # On the stick, if one has been chosen.
    latest_backup: Copy | None
    has_stick: bool
    # The open table at which the house sets most aside for a player.
    riskiest: Table | None
    bankroll: int
    # For the whole crowd to play at once, or for one player if nobody has said how many.
    needed: int
    is_covered: bool
    may_sleep: bool


def backup_news() -> BackupNews:
    backups, session = service().backups, reading()
    return BackupNews(
        backups.troubles(session), backups.other_history(session), count_stopped(session, now())
    )


def kept_here() -> Copy | None:
    books, copies = live_history(reading()), search([service().folder / BACKUPS]).copies
    return next((each for each in furthest_first(copies) if books.contains(each.position)), None)


def kept_on_stick() -> Copy | None:
    kept = service().backups.stick.kept
    return kept.latest if kept else None


def books_on_offer() -> Offers:
    here = live_history(reading()) if has_banker(reading()) else None
    found = search(known_places(service().folder, chosen_stick(reading())))
    latest: dict[str, Offer] = {}
    others: dict[str, Copy] = {}
    for copy in furthest_first(found.copies):
        bank = copy.position.bank
        if copy.position.entries == 1:
            continue
        if bank in latest or (
            here and bank == here.position.bank and not here.lacks(copy.position)
        ):
            others.setdefault(copy.position.fingerprint, copy)
        elif copy.is_whole:
            latest[bank] = _offer(copy, here)
        else:
            found.problems.append(f"{copy.path} is damaged.")
    for offer in latest.values():
        others.pop(offer.copy.position.fingerprint, None)
    # What these books have already been through comes last.
    ranked = sorted(others.values(), key=lambda copy: bool(here and here.contains(copy.position)))
    first = sorted(latest.values(), key=lambda offer: not offer.shared)
    return Offers(first, list(map(Offer, islice(ranked, MOST_OFFERED))), found.problems)


def _offer(copy: Copy, here: History | None) -> Offer:
    if not (here and here.lacks(copy.position)):
        return Offer(copy)
    shared = here.last_shared_entry(copy)

    def since(books: History) -> str:
        entries = books.position.entries - shared
        return f"{entries:,} more {'entry' if entries == 1 else 'entries'}"

    if copy.contains(here.position):
        more = since(copy) if copy.position.entries > shared else "later changes"
        difference = f"It has everything that is on this computer, and {more}."
    else:
        difference = (
            f"Both are the same up to entry {shared:,}. After that each went its own way: this "
            f"copy has {since(copy)}, and this computer has {since(here)}. They cannot be joined, "
            "so what is only in the other must be done again."
        )
    return Offer(copy, shared, difference, here.is_behind(copy.position))


def readiness(tables: list[Table]) -> Readiness:
    has_stick, is_failing = bool(chosen_stick(reading())), service().backups.troubles(reading())
    offered = {table: table.odds_version.odds for table in tables if table.is_open}
    crowd, bankroll = settings().crowd, balance(reading(), HOUSE)
    needed = bankroll_for(crowd or 1, offered.values())
    return Readiness(
        has_a_phone_come(),
        former_address(),
        None if is_failing else kept_on_stick() if has_stick else kept_here(),
        has_stick,
        max(offered, key=lambda table: set_aside_for_one(offered[table]), default=None),
        bankroll,
        needed,
        bool(offered and (crowd or not needed)) and bankroll >= needed,
        service().may_sleep,
    )
