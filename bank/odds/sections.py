"""From the sections of an odds file to the terms that they describe."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeVar

from bank.odds.limits import MAX_BANDS
from bank.odds.places import KeyPath, Places
from bank.odds.shape import BankSection, BonusSection, OddsFile, PotSection
from bank.odds.spelling import parse_returns, parse_share, parse_totals, plain
from bank.odds.terms import Band, BeatTheBank, Kind, PayTable, Pot, Terms
from bank.odds.wording import excerpt
from bank.refusals import BadOdds

T = TypeVar("T")

SECTION_KINDS = {
    "pays": Kind.PAY_TABLE,
    "bonus": Kind.PAY_TABLE,
    "bank": Kind.BEAT_THE_BANK,
    "pot": Kind.POT,
}


def read_terms(file: OddsFile, places: Places) -> Terms:
    kind = _kind(file.kind, places)
    for section, owner in SECTION_KINDS.items():
        if owner is not kind and getattr(file, section) is not None:
            raise places.refuse(
                (section,), f"[{section}] belongs to the kind '{owner}', but this is '{kind}'."
            )
    if file.pays is not None:
        return _pay_table(file.pays, file.bonus or BonusSection(), places)
    if file.bank is not None:
        return _beat_the_bank(file.bank, places)
    if file.pot is not None:
        return _pot(file.pot, places)
    needed = next(section for section, owner in SECTION_KINDS.items() if owner is kind)
    raise places.refuse((needed,), f"The kind '{kind}' needs a [{needed}] section.")


def _kind(text: str, places: Places) -> Kind:
    try:
        return Kind(plain(text).replace(" ", "-").replace("_", "-"))
    except ValueError:
        problem = f"'{excerpt(text)}' is not a kind of game." if text else "This is missing."
        choices = ", ".join(f"'{kind}'" for kind in Kind)
        raise places.refuse(("kind",), f"{problem} Choose from {choices}.") from None


def _parsed(parse: Callable[[str], T], text: str, path: KeyPath, places: Places) -> T:
    try:
        return parse(text)
    except BadOdds as refusal:
        raise places.refuse(path, refusal.message) from None


def _pay_table(pays: dict[str, str], bonus: BonusSection, places: Places) -> PayTable:
    if len(pays) > MAX_BANDS:
        raise places.refuse(("pays",), f"A pay table may have at most {MAX_BANDS} bands.")
    typed = [(totals, _band(totals, odds, places)) for totals, odds in pays.items()]
    typed.sort(key=lambda row: row[1].low)
    _require_no_overlap(typed, places)
    table = PayTable(
        tuple(band for _, band in typed),
        _parsed(parse_share, bonus.hooligan, ("bonus", "hooligan"), places),
        _parsed(parse_share, bonus.five, ("bonus", "five"), places),
    )
    if not (table.bands or table.hooligan_bonus or table.five_bonus):
        example = '"75-84" = "evens"' if places.names_keys else "75-84 at evens"
        raise places.refuse(("pays",), f"Add at least one band, like {example}.")
    return table


def _band(totals: str, odds: str, places: Places) -> Band:
    path = ("pays", totals)
    low, high = _parsed(parse_totals, totals, path, places)
    return Band(low, high, _parsed(parse_returns, odds, path, places))


def _require_no_overlap(typed: Sequence[tuple[str, Band]], places: Places) -> None:
    for (first, lower), (second, upper) in pairwise(typed):
        if lower.covers(upper.low):
            bands = f"'{excerpt(first)}' and '{excerpt(second)}'"
            problem = f"{bands} both cover {upper.low}. Bands may not overlap."
            raise places.refuse_bands(first, second, problem)


def _beat_the_bank(bank: BankSection, places: Places) -> BeatTheBank:
    returns = _parsed(parse_returns, bank.odds, ("bank", "odds"), places)
    if returns < 1:
        raise places.refuse(("bank", "odds"), "A win must at least give the fee back.")
    ties = plain(bank.ties)
    if ties not in ("push", "lose"):
        raise places.refuse(("bank", "ties"), "This must be 'push' or 'lose'.")
    return BeatTheBank(returns, bank.head_start, ties_push=ties == "push")


def _pot(pot: PotSection, places: Places) -> Pot:
    if sum(pot.split) != 100:
        raise places.refuse(
            ("pot", "split"), f"The shares add up to {sum(pot.split)}, and must add up to 100."
        )
    if any(lower > higher for higher, lower in pairwise(pot.split)):
        raise places.refuse(("pot", "split"), "No place may get more than the place above it.")
    rake = _parsed(parse_share, pot.rake, ("pot", "rake"), places)
    if rake >= 1:
        raise places.refuse(("pot", "rake"), "The rake must be less than 100%.")
    return Pot(tuple(pot.split), rake, pot.rake_cap)
