"""Declaring a route, and running its use case once.

A route's signature is its description: `body` and `query` are checked against their annotations,
and the return type and the docstring go into the OpenAPI document.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, TypeVar, cast, get_type_hints

import orjson
from flask import Blueprint, Response, g, request
from pydantic import BaseModel
from sqlalchemy.orm import Session

from bank.accounts import Role
from bank.fairness import sha256_hex
from bank.store.idempotency import Claim, once
from bank.web.api.inputs import read_body, read_query
from bank.web.context import now, write
from bank.web.guards import allow, visitor

Answer = TypeVar("Answer", bound=Mapping[str, object])
View = TypeVar("View", bound=Callable[..., Mapping[str, object]])

PREFIX = "/api/v1"
ANYONE: tuple[Role, ...] = ()
SIGNED_IN = tuple(Role)
PLAYER = (Role.PLAYER,)
BANKER = (Role.BANKER,)

blueprint = Blueprint("api", __name__, url_prefix=PREFIX)


@dataclass(frozen=True)
class Route:
    method: str
    rule: str
    roles: tuple[Role, ...]
    status: HTTPStatus
    view: Callable[..., Mapping[str, object]]
    body: type[BaseModel] | None
    query: type[BaseModel] | None
    answer: type

    def respond(self, **arguments: Any) -> Response:
        """The guard has already run, so a stranger learns nothing from validation."""
        if self.method != "GET":
            # Read even where none is expected, so that the limit on size holds everywhere.
            sent = request.get_data()
            if self.body:
                arguments["body"] = g.body = read_body(self.body, sent)
        if self.query:
            arguments["query"] = read_query(self.query, request.args.to_dict())
        answer = orjson.dumps(self.view(**arguments))
        return Response(answer, self.status, content_type="application/json")


ROUTES: list[Route] = []


def route(line: str, roles: tuple[Role, ...], *, creates: bool = False) -> Callable[[View], View]:
    """`line` is a method and a path, like `POST /games/<id:game_id>/moves`."""
    method, rule = line.split()
    status = HTTPStatus.CREATED if creates else HTTPStatus.OK

    def add(view: View) -> View:
        types = get_type_hints(view)
        body, query = types.get("body"), types.get("query")
        added = Route(method, rule, roles, status, view, body, query, types["return"])
        ROUTES.append(added)
        guarded = allow(*roles)(lambda **arguments: added.respond(**arguments))
        blueprint.add_url_rule(rule, view.__name__, guarded, methods=[method])
        return view

    return add


def perform(use_case: Callable[[Session], Answer]) -> Answer:
    """The answer is built inside the transaction, and saved with the caller's key if any."""
    claim, run = _claim(), cast(Callable[[Session], dict[str, Any]], use_case)
    return cast(Answer, write(lambda session: once(session, claim, now(), run)))


def _claim() -> Claim | None:
    key = request.headers.get("Idempotency-Key")
    if key is None or (person := visitor()) is None:
        return None
    # The parsed body, so that spacing and the order of keys make no difference.
    body = g.body.model_dump_json() if "body" in g else ""
    return Claim(person.id, key, sha256_hex(orjson.dumps([request.method, request.path, body])))
