"""Keeping right-to-left text from reordering the amounts and words around it."""

import re

_ISOLATE, _END = "\u2068", "\u2069"
# The blocks that Unicode sets aside for right-to-left scripts.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RUN = re.compile(f"{_LETTER}(?:[ '\u2019\u200c\u200d-]*{_LETTER})*")
_LATIN = re.compile("[A-Za-z]")


def isolated(text: str) -> str:
    """A name is isolated whole. In one of our sentences, each right-to-left run is."""
    if text.isascii() or _ISOLATE in text or not _RUN.search(text):
        return text
    if _LATIN.search(text):
        return _RUN.sub(rf"{_ISOLATE}\g<0>{_END}", text)
    return f"{_ISOLATE}{text}{_END}"
