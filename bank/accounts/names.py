"""Names as people type them."""

import unicodedata

import precis_i18n

from bank.refusals import BadName

LONGEST_NAME = 40
# RFC 8266: case, spacing and Unicode composition make no difference to a name.
_NICKNAME = precis_i18n.get_profile("NicknameCaseMapped")


def tidy_name(name: str) -> str:
    tidy = unicodedata.normalize("NFC", " ".join(name[: LONGEST_NAME * 8].split()))
    if len(name) > LONGEST_NAME * 8 or not 0 < len(tidy) <= LONGEST_NAME:
        raise BadName(f"Use a name of 1 to {LONGEST_NAME} characters.", "name")
    return tidy


def name_key(name: str) -> str:
    """Two names are the same account when their keys are equal."""
    # Phones add an invisible selector after many emoji, which the profile would refuse.
    tidy = tidy_name(name).replace("\ufe0f", "").replace("\u2019", "'")
    try:
        return str(_NICKNAME.enforce(tidy))
    except UnicodeError as error:
        raise BadName("That name holds an invisible or unusual character.", "name") from error


def search_key(text: str) -> str:
    letters = unicodedata.normalize("NFKD", " ".join(text.split()).casefold())
    return "".join(
        each for each in letters if each.isprintable() and not unicodedata.combining(each)
    )
