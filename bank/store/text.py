"""Checking and tidying the text that people type."""

import re
import unicodedata

from bank.refusals import BadText
from bank.words import _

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
    too_long, missing, unshowable = _complaints(called or field, longest)
    if len(text) > longest * 4 or len(tidy := " ".join(text.split())) > longest:
        raise BadText(too_long, field)
    if not tidy:
        raise BadText(missing, field)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in tidy):
        raise BadText(unshowable, field)
    return tidy


def _complaints(called: str, longest: int) -> tuple[str, str, str]:
    """A cashier meets reasons and notes. The rest are on pages that are always in English."""
    if called == "reason":
        return (
            _("Keep the reason to %(most)s characters.", most=longest),
            _("Give a reason."),
            _("The reason holds a character that cannot be shown."),
        )
    if called == "note":
        return (
            _("Keep the note to %(most)s characters.", most=longest),
            _("Give a note."),
            _("The note holds a character that cannot be shown."),
        )
    return (
        f"Keep the {called} to {longest} characters.",
        f"Give a {called}.",
        f"The {called} holds a character that cannot be shown.",
    )


def require_reason(text: str, field: str = "reason") -> str:
    return require_text(text, field=field, longest=LONGEST_REASON, called="reason")
