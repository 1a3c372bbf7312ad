"""Names as people type them, and names that nobody at the desk could tell apart."""

import re
import unicodedata

import precis_i18n
from anyascii import anyascii

from bank.refusals import BadName
from bank.words import _

LONGEST_NAME = 40
# RFC 8266: case, spacing and Unicode composition make no difference to a name.
_NICKNAME = precis_i18n.get_profile("NicknameCaseMapped")
# The profile refuses these, though any phone types them.
_ALSO_WELCOME = re.compile(
    "\U0001f3f4[\U000e0061-\U000e007a]+\U000e007f"  # The flags of Scotland, Wales and England.
    "|[\U0001f300-\U0001faff]"  # Emoji, of which the newest are unknown to Python.
    "|(?<=[^\x00-\x7f])[\u200c\u200d]"  # Persian's half-space, and what joins two emoji.
)
# Unicode counts these as symbols, but they draw nothing.
BLANKS = "\u2800\ufffc\U0001d159"
_UNUSUAL = _("That name holds an invisible or unusual character.")


def tidy_name(name: str) -> str:
    tidy = unicodedata.normalize("NFC", " ".join(name[: LONGEST_NAME * 8].split()))
    if len(name) > LONGEST_NAME * 8 or not 0 < len(tidy) <= LONGEST_NAME:
        raise BadName(_("Use a name of 1 to %(most)s characters.", most=LONGEST_NAME), "name")
    return tidy


def require_visible(name: str) -> None:
    """For new accounts only: one that already has such a name must still sign in."""
    has_only_marks = all(
        unicodedata.category(each)[0] in "MZ" or each in "\u200c\u200d" for each in name
    )
    if has_only_marks or any(blank in name for blank in BLANKS):
        raise BadName(_UNUSUAL, "name")


def name_key(name: str) -> str:
    """Two names are the same account when their keys are equal."""
    # Phones add an invisible selector after many emoji, which the profile would refuse.
    tidy = re.sub("[\ufe0e\ufe0f]", "", tidy_name(name)).replace("\u2019", "'")
    try:
        _NICKNAME.enforce(_ALSO_WELCOME.sub("*", tidy))
        return str(_NICKNAME.idempotence_check(_NICKNAME.apply_five_rules(tidy)))
    except UnicodeError as error:
        raise BadName(_UNUSUAL, "name") from error


def search_key(text: str) -> str:
    """As it would be typed on an English keyboard: Łukasz is found by `lukasz`."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split()).casefold())
    return "".join(_for_searching(each) for each in letters).lower()


def _for_searching(character: str) -> str:
    kind = unicodedata.category(character)
    if kind in ("Cc", "Cf", "Cs") or unicodedata.combining(character):
        return ""
    # Spelled out, an emoji would be found by the letters of its English name.
    if kind in ("So", "Cn"):
        return character
    return anyascii(character) or (character if character.isalpha() else "")


# Up to here are the alphabets of Europe, whose readers tell l from 1, and a dotless i from an i.
_LAST_FAMILIAR = "\u017f"
_INVISIBLE = BLANKS + "\u200c\u200d\ufe0e\ufe0f"
_NOTE = re.compile(r"\(.*?\)|\[.*?\]")
_WOMENS_TITLES = {"mrs", "ms", "miss"}
_TITLES = {"mr", "mx", "dr", "prof", "rev", "revd", "sir", "dame", "cllr", *_WOMENS_TITLES}


def look_key(name: str) -> str:
    """Equal for Anna with a Latin A and with a Cyrillic one. Accents still tell names apart."""
    letters = unicodedata.normalize("NFKD", name)
    seen = "".join(_passes_for(each) for each in letters if each not in _INVISIBLE)
    return " ".join(seen.lower().split())


def likeness(name: str) -> tuple[str, ...]:
    """Equal for "José García", "Garcia, Jose" and "Dr José García (treasurer)", who may or may not
    be one person. Empty for names in other scripts, many of which would be spelled alike in plain
    letters."""
    bare = _NOTE.sub(" ", name)
    if any(each.isalpha() and "LATIN" not in unicodedata.name(each, "") for each in bare):
        return ()
    return tuple(sorted(word for word in _words(bare) if word not in _TITLES))


def is_told_apart(name: str, other: str) -> bool:
    """From a name of the same likeness: as Mr from Mrs, or by a note that the other lacks."""
    words = {*_words(name), *_words(other)}
    notes, others = (set(_NOTE.findall(search_key(each))) for each in (name, other))
    return bool(notes - others or ("mr" in words and words & _WOMENS_TITLES))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\s,.-]+", search_key(name))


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
