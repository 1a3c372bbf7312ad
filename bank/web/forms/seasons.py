"""The forms that plan a season, open its final, and pick a span of days."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

import wtforms
from wtforms import DateField, RadioField, StringField
from wtforms.validators import InputRequired, Optional, ValidationError

from bank.odds.limits import MAX_FEE, MAX_PRIZE
from bank.seasons.planning import MOST, USUAL_POINTS, FinalPlan, SeasonPlan
from bank.store.models import RankedBy, Season
from bank.store.text import plain_number
from bank.tables.managing import MOST_SEATS
from bank.web.context import settings
from bank.web.forms.base import ConfirmedForm, Form, WholeField, options, text
from bank.words import _

_RANKINGS = {
    RankedBy.AVERAGE: "Average total",
    RankedBy.BEST: "Best total",
    RankedBy.POINTS: "Season score, earned by each night's places",
    RankedBy.CHIPS: "Chips won: everyone then sees what each has won or lost",
}
_NUMBERS = re.compile(r"[0-9]{1,9}(?:[,;\s]+[0-9]{1,9})*[,;.]?")


def _listed(points: Sequence[int]) -> str:
    return ", ".join(map(str, points))


class SeasonForm(ConfirmedForm):
    name = StringField("Name of the season")
    first_day = DateField(
        "First day", [InputRequired()], description="Nights already played since then count."
    )
    last_day = DateField("Last day", [InputRequired()])
    ranked_by = RadioField("Ranked by", choices=options(_RANKINGS), default=RankedBy.AVERAGE.value)
    points = StringField(
        "Season score for each place",
        default=_listed(USUAL_POINTS),
        description="What a night's 1st place earns, then its 2nd, and so on. "
        "Places go by chips won, then by best total.",
    )
    best_nights = WholeField(
        "Nights that count",
        most=MOST,
        optional=True,
        description="Type 8 to count only each player's best eight nights. Left empty, all count.",
    )
    min_games = WholeField(
        "Games a player needs to be ranked", least=0, most=MOST, optional=True, default=1
    )

    @classmethod
    def of(cls, season: Season) -> "SeasonForm":
        same = ("name", "first_day", "last_day", "best_nights", "min_games")
        data = {name: getattr(season, name) for name in same}
        return cls(data=data | {"ranked_by": season.ranked_by, "points": _listed(season.points)})

    @property
    def _is_by_points(self) -> bool:
        return bool(self.ranked_by.data == RankedBy.POINTS)

    def validate_points(self, field: StringField) -> None:
        if self._is_by_points and not _NUMBERS.fullmatch(plain_number(text(field))):
            raise ValidationError("Type whole numbers with commas between, such as 10, 6, 3, 1.")

    def plan(self) -> SeasonPlan:
        assert self.first_day.data and self.last_day.data
        typed = re.findall("[0-9]+", plain_number(text(self.points)))
        return SeasonPlan(
            text(self.name),
            self.first_day.data,
            self.last_day.data,
            RankedBy(self.ranked_by.data),
            self.min_games.value,
            tuple(map(int, typed)) if self._is_by_points else USUAL_POINTS,
            self.best_nights.data if self._is_by_points else None,
        )


class FinalForm(Form):
    players = WholeField(_("Players"), least=2, most=MOST_SEATS, default=FinalPlan.players)
    prize = WholeField(_("Prize"), least=0, most=MAX_PRIZE, default=FinalPlan.prize)
    fee = WholeField(_("Fee"), most=MAX_FEE, default=FinalPlan.fee)

    def plan(self) -> FinalPlan:
        return FinalPlan(self.players.value, self.prize.value, self.fee.value)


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
