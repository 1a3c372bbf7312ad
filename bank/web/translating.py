"""Putting what a template prints into the page's language."""

from collections.abc import Callable, Iterable

from babel.lists import format_list
from flask import Flask
from markupsafe import Markup

from bank.web.bidi import isolated
from bank.web.languages import banks_language, in_language, language, language_tag, said
from bank.words import ENGLISH, Language, Words


def printed(value: object) -> object:
    """Applied to all that a template prints. A value that is sent back opts out with `|e`."""
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    return isolated(value.said_in(language()) if isinstance(value, Words) else value)


def _filled(speaking: Language, message: str, values: dict[str, object]) -> Markup:
    """A catalogue's text is trusted, as a template's is. Its values are escaped."""
    if not values and "%" not in message:
        return Markup(message)
    return Markup(message) % {
        name: value if isinstance(value, Markup) else isolated(speaking.say(value))
        for name, value in values.items()
    }


def _gettext(message: str, /, **values: object) -> Markup:
    speaking = language()
    return _filled(speaking, speaking.catalogue.gettext(message), values)


def _ngettext(one: str, several: str, num: int, /, **values: object) -> Markup:
    speaking = language()
    message = speaking.catalogue.ngettext(one, several, abs(num))
    return _filled(speaking, message, {"num": num} | values)


def _pgettext(context: str, message: str, /, **values: object) -> Markup:
    speaking = language()
    return _filled(speaking, speaking.catalogue.pgettext(context, message), values)


def listed(items: Iterable[object]) -> Words:
    """Ann, Bob and Cy."""
    kept = list(items)

    def said_in(speaking: Language) -> str:
        locale = "en_GB" if speaking is ENGLISH else speaking.code
        return format_list([isolated(speaking.say(each)) for each in kept], locale=locale)

    return Words(said_in)


def _for_printing(caller: Callable[[], str]) -> Markup:
    """Paper is read by the whole room, whoever prints it."""
    with in_language(banks_language()):
        return Markup('<div class="printed" lang="{}">{}</div>').format(language_tag(), caller())


def _in_english(caller: Callable[[], str]) -> Markup:
    """For the banker's and auditor's own part of a page that guests can open too."""
    with in_language(ENGLISH.code):
        return Markup('<div lang="en">{}</div>').format(caller())


def install(app: Flask) -> None:
    app.jinja_env.finalize = printed
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.filters.update(said=said, listed=listed)
    # Flask-Babel's own read only compiled files, and would put values in as English.
    app.jinja_env.globals.update(
        _=_gettext,
        gettext=_gettext,
        ngettext=_ngettext,
        pgettext=_pgettext,
        for_printing=_for_printing,
        in_english=_in_english,
    )
