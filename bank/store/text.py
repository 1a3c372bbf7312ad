"""Checking and tidying the text that people type."""

import re
import unicodedata

from bank.refusals import BadText

LONGEST_REASON = 300
# Arabic's decimal and thousands marks, the Swiss thousands mark, and the minus sign.
_NUMBER_MARKS = str.maketrans({"\u066b": ".", "\u066c": " ", "'": " ", "’": " ", "−": "-"})


def plain_digits(text: str) -> str:
    """With the digits of every script written as 0 to 9."""
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text)


def plain_number(text: str) -> str:
    """In plain digits and marks, without the invisible ones that a copied number may hold."""
    # Normalising the digits too would turn 5² into 52.
    marks = "".join(
        each if each.isnumeric() else unicodedata.normalize("NFKC", each)
        for each in text
        if unicodedata.category(each) != "Cf"
    )
    return plain_digits(marks).translate(_NUMBER_MARKS).strip()


def require_text(text: str, *, field: str, longest: int, called: str = "") -> str:
    """Returns the text on one line, trimmed. A refusal names the field, or what it is `called`."""
    called = called or field
    if len(text) > longest * 4 or len(tidy := " ".join(text.split())) > longest:
        raise BadText(f"Keep the {called} to {longest} characters.", field)
    if not tidy:
        raise BadText(f"Give a {called}.", field)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in tidy):
        raise BadText(f"The {called} holds a character that cannot be shown.", field)
    return tidy


def require_reason(text: str, field: str = "reason") -> str:
    return require_text(text, field=field, longest=LONGEST_REASON, called="reason")
