"""How a page learns that it is out of date, where there is no stream to tell it."""

from http import HTTPStatus

from flask import Blueprint, g
from flask.typing import ResponseReturnValue

from bank.refusals import NotFound
from bank.tables.room import TOPIC, versions_of
from bank.web.context import reading
from bank.web.guards import public

blueprint = Blueprint("live", __name__)


def follow(topic: str) -> None:
    """Call before reading what the page shows, so that no change can fall between the two."""
    g.topic, g.version = topic, versions_of(reading(), [topic])[topic]


@blueprint.get("/events/<topic>")
@public
def events(topic: str) -> ResponseReturnValue:
    """`hooligan serve` answers this before Flask sees it. Here, 204 tells the browser to poll."""
    return "", HTTPStatus.NO_CONTENT


@blueprint.get("/version/<topic>")
@public
def version(topic: str) -> ResponseReturnValue:
    if not TOPIC.fullmatch(topic):
        raise NotFound("There is no such topic.")
    return versions_of(reading(), [topic])[topic], {"Content-Type": "text/plain"}
