"""Naming everything that is wrong with a file at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from bank.refusals import BadOdds

_MOST_NAMED = 50


class Problems(list[BadOdds]):
    @contextmanager
    def noting(self, line: int | None = None) -> Iterator[None]:
        """Keeps a refusal for later. A band's `line` is put before its message."""
        try:
            yield
        except BadOdds as refusal:
            self.append(BadOdds(f"Line {line}: {refusal.message}", "pays") if line else refusal)

    def refuse_any(self) -> None:
        if self:
            raise self.as_one()

    def as_one(self) -> BadOdds:
        messages = [problem.message for problem in self[:_MOST_NAMED]]
        if len(self) > _MOST_NAMED:
            messages.append(f"These are the first {_MOST_NAMED} of {len(self):,} problems.")
        return BadOdds("\n".join(messages), self[0].field)
