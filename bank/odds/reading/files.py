"""The one reader for odds files, and TOML as people type it."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

from bank.odds import limits
from bank.odds.kinds import SECTIONS, PayTable
from bank.odds.kinds.totals import Band
from bank.odds.limits import MAX_NOTES_LENGTH
from bank.odds.model import Odds
from bank.odds.reading.document import odds_from_document
from bank.odds.reading.layout import makes_sense
from bank.odds.reading.problems import KeyLines, KeyPath
from bank.odds.reading.spelling import parse_prize, parse_totals
from bank.odds.reading.spreadsheet import Contents, read_spreadsheet
from bank.odds.wording import excerpt
from bank.refusals import BadCells, BadOdds, NotText
from bank.spreadsheets import FileLimits, is_workbook, read_sheets, read_text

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


_LIMITS = FileLimits(
    text_bytes=limits.MAX_FILE_BYTES,
    workbook_bytes=limits.MAX_WORKBOOK_BYTES,
    unpacked_bytes=limits.MAX_UNPACKED_BYTES,
    workbook_cells=limits.MAX_WORKBOOK_CELLS,
)
_SECTION_OR_KIND = re.compile(
    rf"^[ \t]*+(?:\[[ \t]*+(?:{'|'.join(SECTIONS)}|fee|rules)[ \t]*+\]|kind[ \t]*+=)",
    re.IGNORECASE | re.MULTILINE,
)
# Excel's own first line, "sep=;", is no setting.
_SETTING = re.compile(r"""(?!"?sep=)(?:"[^"]*+"|'[^']*+'|[\w.+-]++)\s*+=""", re.IGNORECASE)
_USUAL_TOTAL = 67  # The average under score play.
_NOT_TEXT = "This is not a plain text file or a workbook. Save the odds as CSV or TOML."


@dataclass(frozen=True)
class Reading:
    """Odds, and what to tell whoever brought the file, in whole sentences."""

    odds: Odds
    skipped: tuple[str, ...] = ()

    @property
    def is_bands_alone(self) -> bool:
        return self.odds == Odds(limits.DEFAULT_NAME, PayTable(self.odds.terms.bands))


def read_odds(data: bytes | str, *, name: str | None = None) -> Odds:
    """Read TOML, cells or a workbook, or raise BadOdds. `name` is for a file that has none."""
    return read_odds_file(data, name=name).odds


def read_odds_file(data: bytes | str, *, name: str | None = None) -> Reading:
    """A refusal's message has a line for each thing that is wrong. Of an upload, read
    `MAX_WORKBOOK_BYTES + 1` bytes, which is enough to refuse it."""
    try:
        found = _contents(data)
    except BadCells as refusal:
        raise BadOdds(_NOT_TEXT if isinstance(refusal, NotText) else refusal.message) from None
    if name:
        found.document.setdefault("name", name)
    odds = odds_from_document(found.document, found.lines)
    _refuse_backwards_odds(found)
    return Reading(odds, found.skipped)


def _refuse_backwards_odds(found: Contents) -> None:
    """Some write 12 to 1 as 1:12. It shows when a commoner total pays more."""
    pays = found.document.get("pays", {})
    bands = {key: Band(*parse_totals(key), *parse_prize(odds)) for key, odds in pays.items()}
    for key, band in bands.items():
        commoner = (other for other in bands.values() if _rarity(other) < _rarity(band))
        is_short = 1 < band.returns < 2 and not re.search("to|for|x|×", pays[key].lower())
        if is_short and any(other.returns > band.returns for other in commoner):
            paid, staked = (band.returns - 1).as_integer_ratio()
            problem = f"This could be '{paid} to {staked}' or '{staked} to {paid}'. Write which."
            raise found.lines.refuse(("pays", key), problem)


def _rarity(band: Band) -> int:
    return max(0, band.low - _USUAL_TOTAL, 0 if band.high is None else _USUAL_TOTAL - band.high)


def _contents(data: bytes | str) -> Contents:
    if not is_workbook(data):
        text = read_text(data, _LIMITS)
        if not text.strip():
            raise BadOdds("The odds file is empty.")
        if _is_toml(text):
            return Contents(*read_toml(text))
    return read_spreadsheet(read_sheets(data, _LIMITS, makes_sense))


def _is_toml(text: str) -> bool:
    lines = (line.strip() for line in text.split("\n"))
    first = next((line for line in lines if line and not line.startswith("#")), "")
    return bool(_SECTION_OR_KIND.search(text) or _SETTING.match(first))
