"""The rules that a banker may change. Files, forms and pages all follow from this declaration."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple

from bank.refusals import BadHouseRule
from bank.rules.dice import (
    DICE_IN_HAND,
    FACES,
    OTHER_STRAIGHTS,
    THROWS_IN_A_FRAME,
    TRADITIONAL,
    Straights,
    straights_with,
)
from bank.rules.point import Point
from bank.words import _

# Published documents have always held these. Later rules are left out while at their default,
# so that the same odds keep the same bytes.
_ALWAYS_WRITTEN = ("hooligan_points", "passing", "fresh_dice", "fixed_order")


class Rule(NamedTuple):
    """A switch, unless it has `most` or `choices`."""

    default: bool | int | tuple[str, ...]
    label: str
    """For the banker."""
    on: str | Callable[[object], str] = ""
    """For players. A function is given the number, or the choices made."""
    off: str = ""
    most: int | None = None
    """For a number, which starts at 1."""
    choices: tuple[str, ...] = ()
    """For a list of any of these."""

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    def sentence(self, value: bool | int | tuple[str, ...]) -> str:
        if not value:
            return self.off
        told = ", ".join(value) if isinstance(value, tuple) else value
        return self.on(told) if callable(self.on) else self.on


def _declared(default: bool | int | tuple[str, ...], **wording: Any) -> Any:
    return field(default=default, metadata={"rule": Rule(default, **wording)})


@dataclass(frozen=True, slots=True)
class HouseRules:
    hooligan_points: int = _declared(
        20,
        label="H scores",
        on=lambda points: _("H, a straight, scores %(points)s.", points=points),
        most=100,
    )
    passing: bool = _declared(
        True,
        label="Players may pass the first throw",
        on=_("You may pass the first throw."),
        off=_("No passing."),
    )
    fresh_dice: bool = _declared(
        True,
        label="Five set aside earn fresh dice",
        on=_("Set all five dice aside, and you get five fresh ones."),
        off=_("No fresh dice."),
    )
    fixed_order: bool = _declared(
        False,
        label="Points are shot in order, 1 to 6 and then H",
        on=_("You must collect in order: 1 to 6, then H."),
    )
    fresh_dice_at_once: bool = _declared(
        False,
        label="Only five in one throw earn fresh dice",
        on=_("Only five in one throw earn fresh dice: five gathered over two end the frame."),
    )
    holding: bool = _declared(
        True,
        label="Dice may be set aside for H",
        off=_("Nothing is set aside for H: each throw is of all five dice."),
    )
    extra_straights: tuple[str, ...] = _declared(
        (),
        label="More straights that make H",
        on=lambda straights: _("H is also made by %(straights)s.", straights=straights),
        choices=OTHER_STRAIGHTS,
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "extra_straights", _other_straights(self.extra_straights))
        for key, rule in RULES.items():
            value = getattr(self, key)
            if rule.is_switch and not isinstance(value, bool):
                raise BadHouseRule(f"{key} is true or false, not {value!r}.", key)
            if rule.most and not (type(value) is int and 1 <= value <= rule.most):
                allowed = f"a whole number from 1 to {rule.most}"
                raise BadHouseRule(f"{key} is {allowed}, not {value!r}.", key)

    def to_document(self) -> dict[str, Any]:
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in asdict(self).items()
            if key in _ALWAYS_WRITTEN or value != RULES[key].default
        }

    @property
    def sentences(self) -> list[str]:
        told = {key: rule.sentence(getattr(self, key)) for key, rule in RULES.items()}
        if self.fresh_dice_at_once:
            # The two would contradict each other, so only the stricter is told.
            del told["fresh_dice" if self.fresh_dice else "fresh_dice_at_once"]
        return [sentence for sentence in told.values() if sentence]

    @property
    def straights(self) -> Straights:
        return straights_with(self.extra_straights, self.holding)

    @property
    def most_in_a_frame(self) -> int:
        """The highest count that a number can reach."""
        return DICE_IN_HAND * THROWS_IN_A_FRAME if self.fresh_dice else DICE_IN_HAND

    @property
    def highest_total(self) -> int:
        return sum(FACES) * self.most_in_a_frame + self.hooligan_points

    def score(self, point: Point, count: int) -> int:
        return count * (self.hooligan_points if point is Point.H else int(point))


def _other_straights(typed: object) -> tuple[str, ...]:
    """In one spelling and order, so that the same rules are equal."""
    if not isinstance(typed, list | tuple):
        raise BadHouseRule('This must be a list, like ["1-3-4-5-6"].', "extra_straights")
    hands = set()
    for hand in typed:
        faces = "-".join(sorted(re.sub(r"[\s,\-\u2010-\u2014]", "", str(hand))))
        if faces not in TRADITIONAL + OTHER_STRAIGHTS:
            allowed = f"Choose from {', '.join(OTHER_STRAIGHTS)}."
            problem = f"{str(hand)[:20]!r} is not five different faces. {allowed}"
            raise BadHouseRule(problem, "extra_straights")
        hands.add(faces)
    return tuple(hand for hand in OTHER_STRAIGHTS if hand in hands)


RULES: dict[str, Rule] = {each.name: each.metadata["rule"] for each in fields(HouseRules)}
