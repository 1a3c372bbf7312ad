"""The kinds of game, one to a file."""

from bank.odds.kinds.beat_the_bank import BeatTheBank
from bank.odds.kinds.pay_table import PayTable
from bank.odds.kinds.pot import Pot
from bank.odds.kinds.terms import Kind, Terms

__all__ = ["KINDS", "SECTIONS", "BeatTheBank", "PayTable", "Pot"]

KINDS: dict[Kind, type[Terms]] = {each.kind: each for each in (PayTable, BeatTheBank, Pot)}
SECTIONS = {name: schema for each in KINDS.values() for name, schema in each.sections.items()}
