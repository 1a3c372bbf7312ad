"""The base form, and the forms that several pages build on."""

import secrets
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import wtforms
from wtforms import Field, HiddenField, SelectChoice, StringField

from bank.fairness import sha256_hex
from bank.refusals import NotConfirmed, Refusal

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
    reason = StringField("Reason", description="The player and the auditor will see this.")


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
