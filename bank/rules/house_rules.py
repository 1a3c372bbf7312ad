"""The rules that a banker may change. Files, forms and pages all follow from this declaration."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple

from bank.refusals import BadHouseRule
from bank.rules.dice import DICE_IN_HAND, FACES, THROWS_IN_A_FRAME, TRADITIONAL, Straights
from bank.rules.point import Point

# Published documents have always held these. Later rules are left out while at their default,
# so that the same odds keep the same bytes.
_ALWAYS_WRITTEN = ("hooligan_points", "passing", "fresh_dice", "fixed_order")


class Rule(NamedTuple):
    default: bool | int
    label: str
    """For the banker."""
    on: str = ""
    """For players. A number stands in for `{}`."""
    off: str = ""
    most: int | None = None
    """For a number, which starts at 1. A rule without it is a switch."""


def _declared(default: bool | int, **wording: Any) -> Any:
    return field(default=default, metadata={"rule": Rule(default, **wording)})


@dataclass(frozen=True, slots=True)
class HouseRules:
    hooligan_points: int = _declared(20, label="H scores", on="H scores {}.", most=100)
    passing: bool = _declared(
        True,
        label="Players may pass the first throw",
        on="You may pass the first throw.",
        off="No passing.",
    )
    fresh_dice: bool = _declared(
        True,
        label="Five set aside earn fresh dice",
        on="Five set aside earn fresh dice.",
        off="No fresh dice.",
    )
    fixed_order: bool = _declared(
        False,
        label="Points are shot in order, 1 to 6 and then H",
        on="Points are shot in order: 1 to 6, then H.",
    )
    fresh_dice_at_once: bool = _declared(
        False,
        label="Only five in one throw earn fresh dice",
        on="Five gathered over two throws end the frame, with no fresh dice.",
    )

    def __post_init__(self) -> None:
        for key, rule in RULES.items():
            value = getattr(self, key)
            if rule.most is None and not isinstance(value, bool):
                raise BadHouseRule(f"{key} is true or false, not {value!r}.", key)
            if rule.most and not (type(value) is int and 1 <= value <= rule.most):
                allowed = f"a whole number from 1 to {rule.most}"
                raise BadHouseRule(f"{key} is {allowed}, not {value!r}.", key)

    def to_document(self) -> dict[str, Any]:
        return {
            key: value
            for key, value in asdict(self).items()
            if key in _ALWAYS_WRITTEN or value != RULES[key].default
        }

    @property
    def sentences(self) -> list[str]:
        values = ((rule, getattr(self, key)) for key, rule in RULES.items())
        told = (rule.on.format(value) if value else rule.off for rule, value in values)
        return [sentence for sentence in told if sentence]

    @property
    def straights(self) -> Straights:
        return TRADITIONAL

    @property
    def most_in_a_frame(self) -> int:
        """The highest count that a number can reach."""
        return DICE_IN_HAND * THROWS_IN_A_FRAME if self.fresh_dice else DICE_IN_HAND

    @property
    def highest_total(self) -> int:
        return sum(FACES) * self.most_in_a_frame + self.hooligan_points

    def score(self, point: Point, count: int) -> int:
        return count * (self.hooligan_points if point is Point.H else int(point))


RULES: dict[str, Rule] = {each.name: each.metadata["rule"] for each in fields(HouseRules)}
