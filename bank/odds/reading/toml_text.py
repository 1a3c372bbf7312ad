"""From TOML as people type it to plain data."""

import re
import tomllib
from typing import Any

from bank.odds.limits import MAX_NOTES_LENGTH
from bank.odds.reading.key_lines import KeyLines, KeyPath
from bank.odds.wording import excerpt
from bank.refusals import BadOdds

# tomllib's work grows with the square of a dotted key's length, so long ones never reach it.
# Within a line the allowance is wider than any run of dots that the notes could hold.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
_DEEP_KEY = re.compile(
    rf"^[ \t\[]*+(?:{_KEY_PART}){{20}}|[{{,](?:{_KEY_PART}){{{MAX_NOTES_LENGTH // 2 + 1}}}",
    re.MULTILINE,
)
_TOO_TANGLED = "This is not an odds file: it is nested too deeply, or a number is far too long."

# A curly quote is straightened only where it opens or closes a whole key or value.
_CURLY = re.compile(
    r"""(^|=)[ \t]*+(?:["“”„]([^"“”„\n]*+)["“”]|[‘’]([^"\n=]{0,500}?)[‘’])(?=[ \t]*+(?:=|#|$))""",
    re.MULTILINE,
)
_TRUE_OR_FALSE = re.compile(r"(?<==)[ \t]*+(?:true|false)(?=[ \t]*+(?:#|$))", re.I | re.MULTILINE)
_ODD_SPACES = str.maketrans("\u00a0\u202f", "  ")


def read_toml(text: str) -> tuple[dict[str, Any], KeyLines]:
    """The document, its keys in lower case, and where they stand. Valid TOML is never mended."""
    try:
        document = _load(text)
    except tomllib.TOMLDecodeError:
        text = _mended(text)
        try:
            document = _load(text)
        except tomllib.TOMLDecodeError as error:
            raise _unreadable(text, str(error)) from None
    lines = KeyLines.in_toml(text)
    return _lower_keys(document, (), lines), lines


def _load(text: str) -> dict[str, Any]:
    if _DEEP_KEY.search(text):
        raise BadOdds(_TOO_TANGLED)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise
    except (RecursionError, ValueError):
        raise BadOdds(_TOO_TANGLED) from None


def _mended(text: str) -> str:
    text = text.translate(_ODD_SPACES)
    text = _CURLY.sub(lambda match: f'{match[1]}"{match[2] or match[3] or ""}"', text)
    return _TRUE_OR_FALSE.sub(lambda match: match[0].lower(), text)


def _unreadable(text: str, complaint: str) -> BadOdds:
    lines = text.rstrip("\n").split("\n")
    position = re.search(r"\(at line (\d+), column \d+\)$", complaint)
    number = min(int(position[1]), len(lines)) if position else len(lines)
    if complaint.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        advice = "repeats something that is already set above. Keep only one of them."
    else:
        advice = (
            "cannot be read. Write one setting a line, with words and totals in quotes, "
            'like "105+" = "25 to 1".'
        )
    return BadOdds(f"Line {number} ({excerpt(lines[number - 1].strip())}) {advice}")


def _lower_keys(table: dict[str, Any], path: KeyPath, lines: KeyLines) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.lower()
        if key in lowered:
            raise lines.refuse((*path, key), "This is set twice. Keep only one of them.")
        is_section = not path and isinstance(value, dict)
        lowered[key] = _lower_keys(value, (key,), lines) if is_section else value
    return lowered
