"""Small steps that the fault tests share."""

import time
from contextlib import contextmanager
from datetime import UTC, datetime

from bank.accounts.logins import issue_token
from bank.ops.startup import open_store
from tests.support.club import Club


@contextmanager
def live_club(url, **options):
    """On the real clock, as its servers are."""
    store = open_store(url)
    try:
        yield Club(store, now=datetime.now(UTC), **options)
    finally:
        store.engine.dispose()


def token_of(club, person):
    return club.do(issue_token, person, None, club.now)[1]


def sit_down(caller, table):
    game = caller.post(f"/tables/{table}/games")["id"]
    return caller.post(f"/games/{game}/entries", fee=10)


def next_move(game):
    """Whose move it is, and a path and body for it."""
    seat = next(seat for seat in game["seats"] if seat["legal_moves"])
    body = {"step": seat["step"], "move": seat["legal_moves"][-1]}
    return seat["account"], f"/games/{game['id']}/moves", body


def move(caller, game, key=None):
    _, path, body = next_move(game)
    return caller.post(path, key, **body)


def finish(caller, game):
    while game["status"] == "playing":
        game = move(caller, game)
    return game


@contextmanager
def versions(client, topic):
    """The versions that a stream announces. It fails at a ping, if none has come for 10 s."""

    def announced(lines):
        asked = time.monotonic()
        for line in lines:
            assert line != "event: ping" or time.monotonic() - asked < 10, "It announced nothing."
            if line.startswith("data: ") and (version := line.removeprefix("data: ")):
                yield version
                asked = time.monotonic()

    with client.stream("GET", f"/events/{topic}") as response:
        assert response.status_code == 200
        yield announced(response.iter_lines())
