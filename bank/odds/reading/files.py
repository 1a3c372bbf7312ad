"""The one reader for odds files."""

import re
from dataclasses import dataclass

from bank.odds.kinds import SECTIONS
from bank.odds.model import Odds
from bank.odds.reading.decoding import odds_text
from bank.odds.reading.document import odds_from_document
from bank.odds.reading.spreadsheet import read_spreadsheet
from bank.odds.reading.toml_text import read_toml
from bank.refusals import BadOdds

_SECTION_OR_KIND = re.compile(
    rf"^[ \t]*+(?:\[[ \t]*+(?:{'|'.join(SECTIONS)}|fee|rules)[ \t]*+\]|kind[ \t]*+=)",
    re.IGNORECASE | re.MULTILINE,
)
# Excel's own first line, "sep=;", is no setting.
_SETTING = re.compile(r"""(?!"?sep=)(?:"[^"]*+"|'[^']*+'|[\w.+-]++)\s*+=""", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """Odds, and what to tell whoever brought the file, in whole sentences."""

    odds: Odds
    skipped: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def read_odds(data: bytes | str, *, name: str | None = None) -> Odds:
    """Read TOML, CSV or pasted cells, or raise BadOdds. `name` is for a file that has none."""
    return read_odds_file(data, name=name).odds


def read_odds_file(data: bytes | str, *, name: str | None = None) -> Reading:
    """A refusal's message has a line for each thing that is wrong. Of an upload, read
    `MAX_WORKBOOK_BYTES + 1` bytes, which is enough to refuse it."""
    text = _unfenced(odds_text(data))
    if not text.strip():
        raise BadOdds("The odds file is empty.")
    document, lines = read_toml(text) if _is_toml(text) else read_spreadsheet(text)
    if name:
        document.setdefault("name", name)
    return Reading(odds_from_document(document, lines))


def _unfenced(text: str) -> str:
    """Text copied from a chat or a manual may bring its code fence. Line numbers are kept."""
    if text.lstrip().startswith("```") and text.rstrip().endswith("\n```"):
        return re.sub("```.*", "", text.rstrip().removesuffix("```"), count=1)
    return text


def _is_toml(text: str) -> bool:
    lines = (line.strip() for line in text.split("\n"))
    first = next((line for line in lines if line and not line.startswith("#")), "")
    return bool(_SECTION_OR_KIND.search(text) or _SETTING.match(first))
