"""Names that differ, though nobody at the desk could tell them apart."""

import unicodedata

from bank.accounts.names import BLANKS

# Up to here are the alphabets of Europe, whose readers tell l from 1, and a dotless i from an i.
_LAST_FAMILIAR = "\u017f"
_INVISIBLE = BLANKS + "\u200c\u200d\ufe0e\ufe0f"


def look_key(name: str) -> str:
    """Equal for Anna with a Latin A and with a Cyrillic one. Accents still tell names apart."""
    letters = unicodedata.normalize("NFKD", name)
    seen = "".join(_passes_for(each) for each in letters if each not in _INVISIBLE)
    return " ".join(seen.lower().split())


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
