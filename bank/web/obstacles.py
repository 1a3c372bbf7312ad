"""Asking beforehand whether something would be refused, so that a page need not offer it."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec

from sqlalchemy.orm import Session

from bank.refusals import Refusal
from bank.web.context import reading

P = ParamSpec("P")


def obstacle(
    require: Callable[Concatenate[Session, P], None], *args: P.args, **named: P.kwargs
) -> str | None:
    try:
        require(reading(), *args, **named)
    except Refusal as refusal:
        return refusal.message
    return None
