"""A span of days, in the club's time zone."""

from datetime import UTC, date, datetime, time, timedelta

import wtforms
from wtforms import DateField
from wtforms.validators import Optional, ValidationError

from bank.web.context import settings

_YEARS = range(2000, 3000)


class PeriodForm(wtforms.Form):
    since = DateField("From", [Optional()])
    until = DateField("To", [Optional()])

    def validate_since(self, field: DateField) -> None:
        if field.data and field.data.year not in _YEARS:
            raise ValidationError(f"Use a year from {_YEARS[0]} to {_YEARS[-1]}.")

    def validate_until(self, field: DateField) -> None:
        self.validate_since(field)
        if field.data and self.since.data and field.data < self.since.data:
            raise ValidationError("This is before the first day.")

    @property
    def start(self) -> datetime | None:
        return _midnight(self.since.data) if self.since.data else None

    @property
    def end(self) -> datetime | None:
        return _midnight(self.until.data + timedelta(days=1)) if self.until.data else None


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), settings().zone).astimezone(UTC)
