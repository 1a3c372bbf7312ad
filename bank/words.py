"""Text that a page can say in its reader's language.

`_("Type at most %(most)s.", most=1000)` is the plain string "Type at most 1,000." to the API, the
command line and the exports. It also keeps its message and values, which `web` puts into words.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from gettext import NullTranslations
from typing import Any, Self

from babel import Locale
from babel.dates import format_date


@dataclass(frozen=True, eq=False)
class Language:
    code: str = "en"
    catalogue: NullTranslations = field(default_factory=NullTranslations)
    # For `str.translate`: its own marks for the commas and point of an English number.
    marks: Mapping[int, str] = field(default_factory=dict)

    @cached_property
    def locale(self) -> Locale:
        return Locale.parse(self.code)

    @property
    def has_decimal_comma(self) -> bool:
        return self.marks.get(ord(".")) == ","

    def say(self, value: object) -> str:
        """A whole number is a quantity, so give an id as a string."""
        if isinstance(value, Words):
            return value.said_in(self)
        return f"{value:,}".translate(self.marks) if type(value) is int else str(value)

    def fill(self, message: str, values: Mapping[str, object]) -> str:
        return message % {name: self.say(value) for name, value in values.items()}


ENGLISH = Language()


class Words(str):
    """Adding to it or formatting it gives a plain English string, so pass it on whole."""

    said_in: Callable[[Language], str]

    def __new__(cls, said_in: Callable[[Language], str]) -> Self:
        words = super().__new__(cls, said_in(ENGLISH))
        words.said_in = said_in
        return words

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A function cannot be pickled, so another process gets the English."""
        return str, (str(self),)


def _(message: str, /, **values: object) -> Words:
    return Words(lambda language: language.fill(language.catalogue.gettext(message), values))


def ngettext(one: str, several: str, num: int, /, **values: object) -> Words:
    """The count is `%(num)s`."""
    return Words(
        lambda language: language.fill(
            language.catalogue.ngettext(one, several, abs(num)), {"num": num} | values
        )
    )


def pgettext(context: str, message: str, /, **values: object) -> Words:
    """For a short message that has more than one meaning in English."""
    return Words(
        lambda language: language.fill(language.catalogue.pgettext(context, message), values)
    )


def figure(english: str) -> Words:
    """A number with a decimal point, such as "1,234.5"."""
    return Words(lambda language: english.translate(language.marks))


def percentage(english: str) -> Words:
    """A figure, or a range of them, with its % where the language puts it."""

    def said_in(language: Language) -> str:
        pattern = language.locale.percent_formats[None]
        return f"{pattern.prefix[0]}{english.translate(language.marks)}{pattern.suffix[0]}"

    return Words(said_in)


def joined(parts: Iterable[object], between: str = " ") -> Words:
    """Whole sentences, or the items of a plain list."""
    kept = list(parts)
    return Words(lambda language: between.join(map(language.say, kept)))


def day(moment: date) -> Words:
    """The English is our own, since CLDR's puts the month first."""
    return Words(
        lambda language: (
            f"{moment.day} {moment:%b %Y}"
            if language is ENGLISH
            else format_date(moment, language.locale.datetime_skeletons["yMMMd"], language.locale)
        )
    )


def day_and_time(local: datetime) -> Words:
    return joined([day(local), f"{local:%H:%M}"], ", ")
