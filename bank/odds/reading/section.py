"""What the sections of an odds file are made of."""

import datetime
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from bank.odds.limits import MAX_CHIPS, MAX_PRIZE


def _as_typed(value: object) -> object:
    """Pass an unquoted 3 or 03:01:00 on as text, since the spelling check can say more about it."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if is_number or isinstance(value, datetime.date | datetime.time):
        return str(value)
    return value


Spelling = Annotated[str, BeforeValidator(_as_typed)]
Chips = Annotated[int, Field(ge=0, le=MAX_CHIPS)]
Prize = Annotated[int, Field(ge=0, le=MAX_PRIZE)]


class Section(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")
