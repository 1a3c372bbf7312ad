"""The base form, and the forms and fields that several pages build on."""

import re
import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import wtforms
from wtforms import Field, HiddenField, SelectChoice, StringField
from wtforms.validators import StopValidation
from wtforms.widgets import TextInput

from bank.fairness import sha256_hex
from bank.ledger import MOST_CHIPS
from bank.refusals import NotConfirmed, Refusal
from bank.store.text import plain_number
from bank.web.languages import language
from bank.words import _

if TYPE_CHECKING:
    _FlaskForm = wtforms.Form
else:
    from flask_wtf import FlaskForm as _FlaskForm


class Form(_FlaskForm):
    # Made by the server, so that a double tap or a resent form does its work once.
    key = HiddenField(default=secrets.token_urlsafe)

    def field_for(self, name: str | None) -> Field | None:
        return self[name] if name and name in self else None

    def refuse(self, refusal: Refusal) -> None:
        field = self.field_for(refusal.field)
        if field is None or isinstance(field, HiddenField):
            self.form_errors = [refusal.message]
        else:
            field.errors = [refusal.message]


class ReasonForm(Form):
    reason = StringField(_("Reason"), description=_("The player and the auditor will see this."))


class ConfirmedForm(Form):
    """For a step whose effect the sender must be shown before it is taken."""

    seen = HiddenField()

    def has_seen(self, effect: object) -> bool:
        """If not, the form that is shown next vouches for this effect."""
        digest = sha256_hex(repr(effect).encode())
        sent, self.seen.data = self.seen.data, digest
        return sent == digest

    def refuse(self, refusal: Refusal) -> None:
        """Being asked to confirm is no mistake, so the page says that in its own way."""
        if not isinstance(refusal, NotConfirmed):
            super().refuse(refusal)


def options(labels: Mapping[Any, str]) -> list[SelectChoice]:
    return [SelectChoice(str(value), label) for value, label in labels.items()]


def text(field: Field) -> str:
    return field.data or ""


class HidingForm(Form):
    """Nobody can mend what they cannot see, so a hidden field is neither checked nor saved."""

    def hidden_names(self) -> Collection[str]:
        """Those that the stylesheet hides, given the answers."""
        raise NotImplementedError

    def validate(self, extra_validators: Mapping[str, Sequence[Any]] | None = None) -> bool:
        super().validate(extra_validators)
        for name in self.hidden_names():
            self[name].errors = []
        return not self.errors

    def shown(self, answers: dict[str, Any]) -> dict[str, Any]:
        return {name: each for name, each in answers.items() if name not in self.hidden_names()}


# 1000, 1,000 or India's 1,00,000.
# A point is left out: 1.000 is a thousand to some people and one to others.
_WHOLE_NUMBER = re.compile(
    r"[0-9]+|[1-9][0-9]{0,2}(?:[, ][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
)
# Where the comma is the decimal mark, 1,500 is one and a half as well.
_LONE_COMMA = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")


class WholeField(Field):
    """WTForms' own IntegerField refuses `1,000` and accepts `1_000`."""

    widget = TextInput()
    data: int | None

    def __init__(
        self,
        label: str,
        *,
        least: int = 1,
        most: int = MOST_CHIPS,
        optional: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(
            label, render_kw={"inputmode": "numeric", "autocomplete": "off"}, **options
        )
        self.least, self.most, self.optional = least, most, optional

    @property
    def value(self) -> int:
        """The number in a form that has passed validation."""
        return self.data or 0

    @property
    def _typed(self) -> str:
        return plain_number(self.raw_data[0] if self.raw_data else "")

    @property
    def _is_ambiguous(self) -> bool:
        return bool(_LONE_COMMA.fullmatch(self._typed)) and language().has_decimal_comma

    def _value(self) -> str:
        if self.raw_data:
            return str(self.raw_data[0])
        return "" if self.data is None else str(self.data)

    def process_formdata(self, valuelist: list[Any]) -> None:
        is_whole = len(self._typed) < 50 and _WHOLE_NUMBER.fullmatch(self._typed)
        self.data = (
            int(re.sub(r"\D", "", self._typed)) if is_whole and not self._is_ambiguous else None
        )

    def pre_validate(self, form: wtforms.form.BaseForm) -> None:
        if self.optional and not self._typed:
            return
        if self._is_ambiguous:
            raise StopValidation(
                _("%(typed)s is ambiguous. Type a whole number, with no comma.", typed=self._typed)
            )
        if self.data is None or not self.least <= self.data <= self.most:
            raise StopValidation(
                _(
                    "Type a whole number from %(least)s to %(most)s.",
                    least=self.least,
                    most=self.most,
                )
            )
