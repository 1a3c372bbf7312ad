"""Which language a page is in."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol, get_group_symbol
from babel.support import Translations
from flask import Flask, current_app, g, has_request_context, request, session
from flask_babel import force_locale, get_locale
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from bank.accounts import Role
from bank.refusals import TryAgain
from bank.store.trouble import DATABASE_TROUBLE
from bank.web.auth import allowed_roles, is_api_request, visitor
from bank.web.context import settings
from bank.web.extensions import babel
from bank.words import ENGLISH, Language

# It holds `es.po` for Spanish, and so on.
FOLDER = str(Path(__file__).with_name("translations"))
# Anyone may open these, but they are for bankers, auditors and programmers.
_IN_ENGLISH = {"setup", "restoring", "tokens", "reference"}
_READ_ENGLISH = {Role.BANKER, Role.AUDITOR}
_NARROW_SPACE = "\u202f"


@cache
def language_names() -> dict[str, str]:
    """By code, each in its own language."""
    codes = [ENGLISH.code, *sorted(path.stem for path in Path(FOLDER).glob("*.po"))]
    names = {code: Locale.parse(code).display_name or code for code in codes}
    return {code: name[0].upper() + name[1:] for code, name in names.items()}


def read_catalogue(code: str) -> Catalog:
    with Path(FOLDER, f"{code}.po").open("rb") as file:
        return read_po(file, locale=code, abort_invalid=True)


@cache
def language_of(locale: Locale) -> Language:
    """Compiled when first asked for, so that no install has a step that could be forgotten."""
    # Not `str(locale)`, since Babel calls zh_CN zh_Hans_CN.
    code = next(each for each in language_names() if Locale.parse(each) == locale)
    if code == ENGLISH.code:
        return ENGLISH
    write_mo(compiled := BytesIO(), read_catalogue(code))
    compiled.seek(0)
    return Language(code, Translations(compiled), marks_of(locale))


def marks_of(locale: Locale) -> dict[int, str]:
    # A typed 1.500 is refused, since it has two readings, so no page may print one.
    group = get_group_symbol(locale).replace(".", _NARROW_SPACE)
    return str.maketrans({",": group, ".": get_decimal_symbol(locale)})


def language() -> Language:
    """Of the page that is being drawn."""
    if not has_request_context():
        return ENGLISH
    # Every message asks, and Flask-Babel's own answer takes several times as long.
    speaking: Language | None = g.get("language")
    if speaking is None:
        speaking = g.language = language_of(get_locale())
    return speaking


@contextmanager
def in_language(code: str) -> Iterator[None]:
    usual, g.language = g.get("language"), language_of(Locale.parse(code))
    try:
        with force_locale(code):
            yield
    finally:
        g.language = usual


def banks_language() -> str:
    try:
        code = settings().language
    except (TryAgain, *DATABASE_TROUBLE):
        return ENGLISH.code
    return code if code in language_names() else ENGLISH.code


def _choose() -> str:
    if not has_request_context() or is_api_request() or _is_in_english():
        return ENGLISH.code
    if request.blueprint == "scoreboard":
        return banks_language()
    if (chosen := session.get("language")) in language_names():
        return str(chosen)
    return browsers_language() or banks_language()


def browsers_language() -> str | None:
    """The first that it asks for and that the bank has."""
    wanted = _codes_in(request.headers.get("Accept-Language", ""))
    return next((code for code in wanted if code in language_names()), None)


@lru_cache(maxsize=64)
def _codes_in(header: str) -> list[str]:
    """Not `best_match`, which would prefer a later "en" to a first "es-MX"."""
    codes = []
    for wanted, quality in parse_accept_header(header, LanguageAccept):
        first, *rest = re.split("[-_]", wanted)
        codes += ["_".join([first.lower(), *rest]), first.lower()] if quality else []
    return codes


def _may_choose_language() -> bool:
    """Where a choice would show. With the database away, none could be made."""
    return not (g.get("database_is_away") or request.blueprint == "scoreboard" or _is_in_english())


def _is_in_english() -> bool:
    """The banker's and auditor's own pages. A guest who strays there is refused in their own."""
    view = current_app.view_functions.get(request.endpoint or "")
    roles = allowed_roles(view) if view else None
    if roles and _READ_ENGLISH.issuperset(roles) and not g.get("database_is_away"):
        return bool((person := visitor()) and person.role in roles)
    return request.blueprint in _IN_ENGLISH


def said(text: str) -> str:
    """For text that does not pass through a template, such as a notice kept in a cookie."""
    return language().say(text)


def language_tag() -> str:
    return language().code.replace("_", "-")


def install(app: Flask) -> None:
    babel.init_app(app, locale_selector=_choose)
    app.jinja_env.globals.update(
        language_tag=language_tag,
        language_names=language_names,
        may_choose_language=_may_choose_language,
    )
