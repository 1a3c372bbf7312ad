"""A player's own limits."""

from pydantic import Field
from typing_extensions import TypedDict

from bank.accounts import limits
from bank.cashier.exclusion import exclude_player
from bank.ledger import MOST_CHIPS
from bank.ledger.entries import timestamp
from bank.web.api.game_json import moment
from bank.web.api.inputs import Body
from bank.web.api.routing import PLAYER, perform, route
from bank.web.context import now, reading
from bank.web.guards import me


class LimitsBody(Body):
    daily_loss: int | None = Field(ge=0, le=MOST_CHIPS, description="Null for no limit.")


class ExclusionBody(Body):
    days: int = Field(ge=1, le=limits.LONGEST_EXCLUSION_DAYS)


class Limits(TypedDict):
    """`daily_loss` is in force: the stricter of your own and the banker's cap. A looser limit of
    your own waits in `next_daily_loss` until `next_from`."""

    daily_loss: int | None
    next_daily_loss: int | None
    next_from: str | None
    excluded_until: str | None


class Exclusion(TypedDict):
    until: str


def _limits(found: limits.Limits) -> Limits:
    return {
        "daily_loss": found.daily_loss,
        "next_daily_loss": found.upcoming,
        "next_from": moment(found.upcoming_at),
        "excluded_until": moment(found.excluded_until),
    }


@route("GET /me/limits", PLAYER)
def read_limits() -> Limits:
    """Read the limits in force."""
    return _limits(limits.limits_of(reading(), me().id, now()))


@route("PUT /me/limits", PLAYER)
def set_limits(body: LimitsBody) -> Limits:
    """Set your daily loss limit. A stricter one applies at once, a looser one after 24 hours."""
    return perform(lambda s: _limits(limits.set_loss_limit(s, body.daily_loss, me(), now())))


@route("POST /me/exclusion", PLAYER)
def exclude(body: ExclusionBody) -> Exclusion:
    """Exclude yourself from buying in and playing. It cannot be shortened."""
    return perform(lambda s: Exclusion(until=timestamp(exclude_player(s, body.days, me(), now()))))
