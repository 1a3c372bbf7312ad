"""A whole sheet, typed from paper."""

from typing import Any

from wtforms.form import BaseForm
from wtforms.validators import StopValidation

from bank.rules import HouseRules, Point, Sheet
from bank.web.forms.base import ConfirmedForm
from bank.web.forms.fields import WholeField


class ScoreField(WholeField):
    """What a frame scored, since that is what people write down."""

    def __init__(self, point: Point, **options: Any) -> None:
        super().__init__("H" if point is Point.H else f"{point}s", **options)
        self.point = point

    def pre_validate(self, form: BaseForm) -> None:
        assert isinstance(form, SheetForm)
        each = form.rules.score(self.point, 1)
        most = each if self.point is Point.H else each * form.rules.most_in_a_frame
        if self.data is not None and self.data <= most and not self.data % each:
            return
        if self.point is Point.H:
            raise StopValidation(f"Type {each} if H was made, or else 0.")
        raise StopValidation(f"Type the score: 0, {each}, {2 * each} and so on, up to {most}.")


class SheetForm(ConfirmedForm):
    score_1 = ScoreField(Point("1"))
    score_2 = ScoreField(Point("2"))
    score_3 = ScoreField(Point("3"))
    score_4 = ScoreField(Point("4"))
    score_5 = ScoreField(Point("5"))
    score_6 = ScoreField(Point("6"))
    score_h = ScoreField(Point.H)
    total = WholeField("Total", least=0, optional=True, description="Optional, as a check.")

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(data={f"score_{point.lower()}": sheet.score_of(point) for point in Point})
        self.rules: HouseRules = sheet.rules

    @property
    def cells(self) -> list[ScoreField]:
        return [field for field in self if isinstance(field, ScoreField)]

    @property
    def counts(self) -> dict[Point, int]:
        return {cell.point: cell.value // self.rules.score(cell.point, 1) for cell in self.cells}

    def validate_total(self, total: WholeField) -> None:
        added = sum(cell.value for cell in self.cells)
        if total.data not in (None, added) and not any(cell.errors for cell in self.cells):
            raise StopValidation(f"The scores above add up to {added}.")
