"""The forms for a game: its fee, who is invited, and a sheet typed from paper."""

from typing import Any, NamedTuple

from sqlalchemy.orm import Session
from wtforms import HiddenField, StringField, TextAreaField
from wtforms.form import BaseForm
from wtforms.validators import StopValidation

from bank.accounts.people import account_named, find_players
from bank.games.entering import fixed_fee
from bank.games.state import GameState
from bank.refusals import BadName, BadTable, NotFound
from bank.rules import HouseRules, Point, Sheet
from bank.tables.invitations import MOST_INVITED
from bank.web.forms.base import ConfirmedForm, Form, WholeField, text
from bank.words import _


def only_fee(game: GameState) -> int | None:
    """The fee, if the player has no choice of it."""
    odds = game.odds
    return odds.min_fee if odds.min_fee == odds.max_fee else fixed_fee(game)


class FeeForm(Form):
    fee = WholeField(_("Your fee"))
    seed = StringField(
        _("Your own seed"),
        description=_("Optional. Any words you like; leave it empty and your phone draws one."),
        render_kw={"autocomplete": "off"},
    )
    drawn_seed = HiddenField()
    # A withdrawn game is deleted, and then only the form knows where the player meant to sit.
    table = HiddenField()

    @property
    def chosen_seed(self) -> str | None:
        return text(self.seed) or text(self.drawn_seed) or None

    def hold_to(self, game: GameState) -> None:
        self.fee.least, self.fee.most = game.odds.min_fee, game.odds.max_fee

    def catch_up(self, game: GameState) -> None:
        """Someone else may have set a pot's fee since this form was drawn."""
        fee = only_fee(game)
        if fee is not None and self.fee.data != fee:
            self.fee.data, self.fee.raw_data = fee, None
            self.fee.errors = [
                _("Everyone in this game pays %(fee)s. No fee was taken yet.", fee=fee)
            ]


class Box(NamedTuple):
    """People read and write what a frame scored, on paper and on every screen. Only the rules
    and the records count dice."""

    label: str
    # All that it can hold. A score's position is its count.
    scores: list[int]


def boxes(rules: HouseRules) -> dict[Point, Box]:
    def box(point: Point) -> Box:
        # Translators: a box on a score sheet, as in 4s.
        faces = _("%(face)ss", face=point)
        label, most = ("H", 1) if point is Point.H else (faces, rules.most_in_a_frame)
        return Box(label, [rules.score(point, count) for count in range(most + 1)])

    return {point: box(point) for point in Point}


class ScoreField(WholeField):
    box: Box

    def __init__(self, point: Point, **options: Any) -> None:
        super().__init__("", **options)
        self.point = point

    def pre_validate(self, form: BaseForm) -> None:
        if self.data in self.box.scores:
            return
        each, *more = self.box.scores[1:]
        if not more:
            raise StopValidation(_("Type %(score)s if H was made, or else 0.", score=each))
        raise StopValidation(
            _(
                "Type the score: 0, %(one)s, %(two)s and so on, up to %(most)s.",
                one=each,
                two=more[0],
                most=more[-1],
            )
        )


class SheetForm(ConfirmedForm):
    score_1 = ScoreField(Point("1"))
    score_2 = ScoreField(Point("2"))
    score_3 = ScoreField(Point("3"))
    score_4 = ScoreField(Point("4"))
    score_5 = ScoreField(Point("5"))
    score_6 = ScoreField(Point("6"))
    score_h = ScoreField(Point.H)
    total = WholeField(_("Total"), least=0, optional=True, description=_("Optional, as a check."))

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(data={f"score_{point.lower()}": sheet.score_of(point) for point in Point})
        for cell, box in zip(self.cells, boxes(sheet.rules).values(), strict=True):
            cell.box, cell.label.text = box, box.label

    @property
    def cells(self) -> list[ScoreField]:
        return [field for field in self if isinstance(field, ScoreField)]

    @property
    def counts(self) -> dict[Point, int]:
        return {cell.point: cell.box.scores.index(cell.value) for cell in self.cells}

    def validate_total(self, total: WholeField) -> None:
        added = sum(cell.value for cell in self.cells)
        if total.data not in (None, added) and not any(cell.errors for cell in self.cells):
            raise StopValidation(_("The scores above add up to %(total)s.", total=added))


_MOST_SUGGESTED = 3
_LONGEST_ECHO = 60


class InvitedField(TextAreaField):
    def __init__(self, description: str, **options: Any) -> None:
        shown = {"rows": 5, "autocomplete": "off", "spellcheck": "false"}
        super().__init__("Invited players", description=description, render_kw=shown, **options)

    def account_ids(self, session: Session) -> list[int]:
        names = [line.strip() for line in (self.data or "").splitlines() if line.strip()]
        if len(names) > MOST_INVITED:
            raise BadTable(f"Invite at most {MOST_INVITED} players.", "invited")
        return [_account_id(session, name) for name in names]


def _account_id(session: Session, name: str) -> int:
    try:
        return account_named(session, name).id
    except (NotFound, BadName):
        alike = " or ".join(each.name for each in find_players(session, name, _MOST_SUGGESTED))
        advice = f"Did you mean {alike}?" if alike else "Put each name on a line of its own."
        raise BadTable(
            f"Nobody here is called {name[:_LONGEST_ECHO]}. {advice}", "invited"
        ) from None
