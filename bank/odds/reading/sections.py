"""From the sections of an odds file to the terms that they describe."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeVar

from bank.odds.kinds.terms import Band, BeatTheBank, Kind, PayTable, Pot, Terms
from bank.odds.limits import MAX_BANDS
from bank.odds.reading.key_lines import KeyLines, KeyPath
from bank.odds.reading.schema import BankSection, BonusSection, OddsFile, PotSection
from bank.odds.reading.spelling import parse_returns, parse_share, parse_totals, plain
from bank.odds.wording import excerpt
from bank.refusals import BadOdds

T = TypeVar("T")

SECTION_KINDS = {
    "pays": Kind.PAY_TABLE,
    "bonus": Kind.PAY_TABLE,
    "bank": Kind.BEAT_THE_BANK,
    "pot": Kind.POT,
}


def read_terms(file: OddsFile, lines: KeyLines) -> Terms:
    kind = _kind(file.kind, lines)
    for section, owner in SECTION_KINDS.items():
        if owner is not kind and getattr(file, section) is not None:
            raise lines.refuse(
                (section,), f"[{section}] belongs to the kind '{owner}', but this is '{kind}'."
            )
    if file.pays is not None:
        return _pay_table(file.pays, file.bonus or BonusSection(), lines)
    if file.bank is not None:
        return _beat_the_bank(file.bank, lines)
    if file.pot is not None:
        return _pot(file.pot, lines)
    needed = next(section for section, owner in SECTION_KINDS.items() if owner is kind)
    raise lines.refuse((needed,), f"The kind '{kind}' needs a [{needed}] section.")


def _kind(text: str, lines: KeyLines) -> Kind:
    try:
        return Kind(plain(text).replace(" ", "-").replace("_", "-"))
    except ValueError:
        problem = f"'{excerpt(text)}' is not a kind of game." if text else "This is missing."
        choices = ", ".join(f"'{kind}'" for kind in Kind)
        raise lines.refuse(("kind",), f"{problem} Choose from {choices}.") from None


def _parsed(parse: Callable[[str], T], text: str, path: KeyPath, lines: KeyLines) -> T:
    try:
        return parse(text)
    except BadOdds as refusal:
        raise lines.refuse(path, refusal.message) from None


def _pay_table(pays: dict[str, str], bonus: BonusSection, lines: KeyLines) -> PayTable:
    if len(pays) > MAX_BANDS:
        raise lines.refuse(("pays",), f"A pay table may have at most {MAX_BANDS} bands.")
    typed = [(totals, _band(totals, odds, lines)) for totals, odds in pays.items()]
    typed.sort(key=lambda row: row[1].low)
    _require_no_overlap(typed, lines)
    table = PayTable(
        tuple(band for _, band in typed),
        _parsed(parse_share, bonus.hooligan, ("bonus", "hooligan"), lines),
        _parsed(parse_share, bonus.five, ("bonus", "five"), lines),
    )
    if not (table.bands or table.hooligan_bonus or table.five_bonus):
        example = '"75-84" = "evens"' if lines.names_keys else "75-84 at evens"
        raise lines.refuse(("pays",), f"Add at least one band, like {example}.")
    return table


def _band(totals: str, odds: str, lines: KeyLines) -> Band:
    path = ("pays", totals)
    low, high = _parsed(parse_totals, totals, path, lines)
    return Band(low, high, _parsed(parse_returns, odds, path, lines))


def _require_no_overlap(typed: Sequence[tuple[str, Band]], lines: KeyLines) -> None:
    for (first, lower), (second, upper) in pairwise(typed):
        if lower.covers(upper.low):
            bands = f"'{excerpt(first)}' and '{excerpt(second)}'"
            problem = f"{bands} both cover {upper.low}. Bands may not overlap."
            raise lines.refuse_bands(first, second, problem)


def _beat_the_bank(bank: BankSection, lines: KeyLines) -> BeatTheBank:
    returns = _parsed(parse_returns, bank.odds, ("bank", "odds"), lines)
    if returns < 1:
        raise lines.refuse(("bank", "odds"), "A win must at least give the fee back.")
    ties = plain(bank.ties)
    if ties not in ("push", "lose"):
        raise lines.refuse(("bank", "ties"), "This must be 'push' or 'lose'.")
    return BeatTheBank(returns, bank.head_start, ties_push=ties == "push")


def _pot(pot: PotSection, lines: KeyLines) -> Pot:
    if sum(pot.split) != 100:
        raise lines.refuse(
            ("pot", "split"), f"The shares add up to {sum(pot.split)}, and must add up to 100."
        )
    if any(lower > higher for higher, lower in pairwise(pot.split)):
        raise lines.refuse(("pot", "split"), "No place may get more than the place above it.")
    rake = _parsed(parse_share, pot.rake, ("pot", "rake"), lines)
    if rake >= 1:
        raise lines.refuse(("pot", "rake"), "The rake must be less than 100%.")
    return Pot(tuple(pot.split), rake, pot.rake_cap)
