"""The one reader for odds files."""

from bank.odds.decoding import decode
from bank.odds.document import odds_from_document
from bank.odds.model import Odds
from bank.odds.toml_text import read_toml
from bank.refusals import BadOdds


def read_odds(data: bytes | str, *, name: str | None = None) -> Odds:
    """Read a file's content, or raise BadOdds. `name` is for a file that does not name itself."""
    text = decode(data)
    if not text.strip():
        raise BadOdds("The odds file is empty.")
    document, places = read_toml(text)
    if name:
        document.setdefault("name", name)
    return odds_from_document(document, places)
