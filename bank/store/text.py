"""Checking free text before it is stored."""

import unicodedata

from bank.refusals import BadText

LONGEST_REASON = 300


def require_text(text: str, *, field: str, longest: int) -> str:
    """Returns the text on one line, trimmed."""
    if len(text) > longest * 4 or len(tidy := " ".join(text.split())) > longest:
        raise BadText(f"Keep the {field} to {longest} characters.", field)
    if not tidy:
        raise BadText(f"Give a {field}.", field)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in tidy):
        raise BadText(f"The {field} holds a character that cannot be shown.", field)
    return tidy


def require_reason(text: str, field: str = "reason") -> str:
    try:
        return require_text(text, field="reason", longest=LONGEST_REASON)
    except BadText as refusal:
        raise BadText(refusal.message, field) from None
