"""Names that differ, though nobody at the desk could tell them apart."""

import re
import unicodedata

from bank.accounts.names import BLANKS, search_key

# Up to here are the alphabets of Europe, whose readers tell l from 1, and a dotless i from an i.
_LAST_FAMILIAR = "\u017f"
_INVISIBLE = BLANKS + "\u200c\u200d\ufe0e\ufe0f"


def look_key(name: str) -> str:
    """Equal for Anna with a Latin A and with a Cyrillic one. Accents still tell names apart."""
    letters = unicodedata.normalize("NFKD", name)
    seen = "".join(_passes_for(each) for each in letters if each not in _INVISIBLE)
    return " ".join(seen.lower().split())


def likeness(name: str) -> tuple[str, ...]:
    """Equal for "José García" and "Garcia, Jose", who may or may not be one person. Empty for
    names in other scripts, many of which would be spelled alike in plain letters."""
    if any(each.isalpha() and "LATIN" not in unicodedata.name(each, "") for each in name):
        return ()
    return tuple(sorted(re.findall(r"[^\s,.-]+", search_key(name))))


def _passes_for(character: str) -> str:
    if character <= _LAST_FAMILIAR:
        return character
    # Its tables are slow to load, and most commands never need them.
    from confusable_homoglyphs.confusables import confusables_data

    for twin in (str(each["c"]) for each in confusables_data.get(character, [])):
        if len(twin) == 1 and twin.isascii() and not twin.isdigit():
            # Unicode files every upright stroke under l, capitals too.
            return "I" if twin == "l" and character.isupper() else twin
    return character
