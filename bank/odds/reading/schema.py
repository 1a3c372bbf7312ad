"""Which keys an odds file has and of what type, with pydantic's findings put into plain words."""

import datetime
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from bank.odds import limits
from bank.odds.reading.key_lines import KeyLines, KeyPath
from bank.odds.wording import excerpt
from bank.rules import HouseRules


def _as_typed(value: object) -> object:
    """Pass an unquoted 3 or 03:01:00 on as text, since the spelling check can say more about it."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if is_number or isinstance(value, datetime.date | datetime.time):
        return str(value)
    return value


Spelling = Annotated[str, BeforeValidator(_as_typed)]
Fee = Annotated[int, Field(ge=1, le=limits.MAX_FEE)]
Chips = Annotated[int, Field(ge=0, le=limits.MAX_CHIPS)]
_USUAL = HouseRules()


class Section(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class FeeSection(Section):
    min: Fee = limits.DEFAULT_MIN_FEE
    max: Fee = limits.DEFAULT_MAX_FEE


class RulesSection(Section):
    # HouseRules owns the real range. This only keeps out numbers too long to print.
    hooligan_points: Annotated[int, Field(ge=-limits.MAX_CHIPS, le=limits.MAX_CHIPS)] = (
        _USUAL.hooligan_points
    )
    passing: bool = _USUAL.passing
    fresh_dice: bool = _USUAL.fresh_dice
    fixed_order: bool = _USUAL.fixed_order


class BonusSection(Section):
    hooligan: Spelling = "0%"
    five: Spelling = "0%"


class BankSection(Section):
    odds: Spelling
    head_start: Annotated[int, Field(ge=0, le=limits.MAX_HEAD_START)] = 0
    ties: str = "lose"


class PotSection(Section):
    split: Annotated[list[Annotated[int, Field(ge=1, le=100)]], Field(max_length=limits.MAX_PLACES)]
    rake: Spelling = "0%"
    rake_cap: Chips | None = None


class OddsFile(Section):
    name: Annotated[str, Field(max_length=limits.MAX_NAME_LENGTH)] = limits.DEFAULT_NAME
    kind: str = ""
    approve_over: Chips | None = None
    hints: bool | None = None
    notes: Annotated[str, Field(max_length=limits.MAX_NOTES_LENGTH)] = ""
    fee: FeeSection = FeeSection()
    rules: RulesSection = RulesSection()
    pays: dict[str, Spelling] | None = None
    bonus: BonusSection | None = None
    bank: BankSection | None = None
    pot: PotSection | None = None


_SECTIONS: dict[KeyPath, type[Section]] = {
    (): OddsFile,
    ("fee",): FeeSection,
    ("rules",): RulesSection,
    ("bonus",): BonusSection,
    ("bank",): BankSection,
    ("pot",): PotSection,
}
_NOT_A_SECTION = "This must be a section: its name in square brackets, then one setting a line."
_PROBLEMS = {
    "missing": "This is missing.",
    "int_type": "This must be a whole number, with no quotes.",
    "bool_type": "This must be true or false, with no quotes.",
    "string_type": "This must be text, in quotes.",
    "string_unicode": "This holds a character that cannot be stored.",
    "list_type": "This must be a list, like [70, 30].",
    "dict_type": _NOT_A_SECTION,
    "model_type": _NOT_A_SECTION,
    "greater_than_equal": "This must be at least {ge:,}.",
    "less_than_equal": "This must be at most {le:,}.",
    "string_too_long": "This may be at most {max_length} characters long.",
    "too_long": "This may have at most {max_length} places.",
}


def check_schema(document: dict[str, Any], lines: KeyLines) -> OddsFile:
    try:
        return OddsFile.model_validate(document)
    except ValidationError as failure:
        # A misspelt key also makes the right one missing, and the misspelling is the cause.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        path = tuple(key for key in error["loc"] if isinstance(key, str))
        raise lines.refuse(path, _problem(error, path)) from None


def _problem(error: ErrorDetails, path: KeyPath) -> str:
    if error["type"] == "extra_forbidden":
        return f"Unknown key '{excerpt(path[-1])}'. {_suggestion(path[:-1], path[-1])}"
    return _PROBLEMS.get(error["type"], "This cannot be read.").format(**error.get("ctx", {}))


def _suggestion(section: KeyPath, key: str) -> str:
    for home, model in _SECTIONS.items():
        if key in model.model_fields:
            return f"It belongs under [{home[0]}]." if home else "It belongs above every section."
    known = list(_SECTIONS[section].model_fields)
    if nearest := get_close_matches(excerpt(key).lower(), known, n=1, cutoff=0.5):
        return f"Did you mean '{nearest[0]}'?"
    return f"The keys here are: {', '.join(known)}."
