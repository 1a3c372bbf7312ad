"""Reading bodies and query strings, and the fields that several routes share."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.json_schema import SkipJsonSchema

from bank.ledger import MOST_CHIPS
from bank.ledger.journal import PAGE
from bank.refusals import BadInput, MalformedJson
from bank.store.text import LONGEST_REASON
from bank.web.ids import LARGEST_ID

Model = TypeVar("Model", bound=BaseModel)

LONGEST_PAGE = 200
_LONGEST_ECHO = 60

Id = Annotated[int, Field(ge=1, le=LARGEST_ID)]
Amount = Annotated[int, Field(ge=1, le=MOST_CHIPS, examples=[10])]
Reason = Annotated[str, Field(min_length=1, max_length=LONGEST_REASON)]
# A query string cannot say null: the parameter is there or it is not.
Absent = SkipJsonSchema[None]


def optional(description: str, **more: Any) -> Any:
    return Field(default_factory=lambda: None, description=description, **more)


class Body(BaseModel):
    """Nothing is converted or ignored: "5" is not 5, and a misspelt key is refused."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class ReasonBody(Body):
    reason: Reason


class Paging(BaseModel):
    cursor: Id | Absent = optional("The `next` of the page before.")
    limit: int = Field(PAGE, ge=1, le=LONGEST_PAGE)


def read_body(model: type[Model], sent: bytes) -> Model:
    try:
        return model.model_validate_json(sent)
    except ValidationError as error:
        raise _refusal(error) from None


def read_query(model: type[Model], arguments: dict[str, str]) -> Model:
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        raise _refusal(error) from None


def _refusal(error: ValidationError) -> BadInput | MalformedJson:
    """Names the first field at fault, and never repeats a value: it may be a password."""
    faults = error.errors(include_url=False, include_input=False)
    first = faults[0]
    if first["type"] == "json_invalid":
        return MalformedJson(f"The body is not JSON: {first['ctx']['error']}.")
    if not first["loc"]:
        return BadInput("The body must be a JSON object.")
    field = str(first["loc"][0])[:_LONGEST_ECHO]
    # A field that takes two kinds of value has a fault for each.
    reasons = [fault["msg"] for fault in faults if fault["loc"][:1] == first["loc"][:1]]
    return BadInput(f"{field}: {'; or: '.join(dict.fromkeys(reasons))}.", field)
