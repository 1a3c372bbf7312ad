"""Forms that hide the fields to which an earlier answer leaves no use."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from bank.web.forms.base import Form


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
