"""How a page learns that it is out of date, where there is no stream to tell it."""

from http import HTTPStatus
from typing import Any

from flask import Blueprint, g, request, url_for
from flask.typing import ResponseReturnValue

from bank.accounts import Role
from bank.games.holds import mark_heard
from bank.games.topics import TOPIC, is_for, versions_of
from bank.refusals import NotFound
from bank.web.actions import go, here, local_path, page
from bank.web.auth import allow, me, public, visitor
from bank.web.context import reading, write

blueprint = Blueprint("live", __name__)

_TEXT = {"Content-Type": "text/plain"}


def follow(*subjects: str, refresh: str | None = None) -> None:
    """Call after any write, so that the version comes from the same snapshot as the page.

    A player's page follows that player too. It is refreshed from its own address, unless
    `refresh` gives that of a part.
    """
    if (person := visitor()) and person.is_player:
        subjects += (f"player-{person.id}",)
    g.topic, g.refresh = ",".join(subjects), refresh
    g.version = versions_of(reading(), [g.topic])[g.topic]


def part_url(endpoint: str, **values: Any) -> str:
    """A part is told which page it belongs to, so that its buttons can lead back there."""
    return url_for(endpoint, on=here(), **values)


@blueprint.get("/news")
@public
def news() -> ResponseReturnValue:
    return page("part.html")


@blueprint.post("/news/<id:game_id>/heard")
@allow(Role.PLAYER)
def heard(game_id: int) -> ResponseReturnValue:
    player = me()
    write(lambda session: mark_heard(session, game_id, player.id))
    return go(local_path(request.form.get("back")) or url_for("lobby.tables"))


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
    viewer = visitor()
    if not all(is_for(subject, viewer) for subject in topic.split(",")):
        # News to any page, which then fetches itself and finds that it is signed out.
        return "closed", _TEXT
    return versions_of(reading(), [topic])[topic], _TEXT
