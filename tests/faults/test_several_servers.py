from datetime import UTC, datetime
from itertools import cycle

import psutil

from bank.audit.database import audit
from bank.tables.state import get_room
from tests.faults.playing import live_club, move, next_move, sit_down, token_of, versions
from tests.faults.processes import Serving, connect, eventually
from tests.support.books import entries_of
from tests.support.club import PASSWORD, POT
from tests.support.races import at_once
from tests.support.server import Server
from tests.support.visiting import Visitor
from tests.web.api.caller import Caller


def test_two_servers_on_postgresql_are_one_bank(tmp_path, postgresql_url):
    one, other = Serving(tmp_path, postgresql_url), Serving(tmp_path, postgresql_url)
    other.start()
    try:
        with one:
            other.ready()
            with live_club(postgresql_url) as club:
                assert len(entries_of(club.store, "opened")) == 1
                players = [club.player("Ann"), club.player("Bob")]
                share_a_session(one, other)
                share_a_game(club, players, one, other)
                share_a_throttle(one, other)
                share_a_clock(club, players, one, other)
                assert club.read(audit).is_sound
    finally:
        other.__exit__()
    assert "Traceback" not in one.output + other.output


def share_a_session(one, other):
    here = Visitor(one.client())
    form = here.get("/sign-in").fill("Sign in", name="Ann", password=PASSWORD)
    there = Visitor(other.client(cookies=here.client.cookies.jar))
    assert there.send(form).path == "/lobby" and here.is_signed_in
    copied = Visitor(other.client(cookies=dict(here.client.cookies)))
    assert copied.is_signed_in
    here.post("/sign-out")
    assert not copied.is_signed_in


def share_a_game(club, players, one, other):
    table, tokens = club.table(POT, seats=2), {each.id: token_of(club, each) for each in players}
    clients = [one.client(), other.client()]
    for client, token in zip(clients, tokens.values(), strict=True):
        game = sit_down(Caller(client, token), table)
    # The first heartbeat after a lull changes every version.
    seated = datetime.now(UTC)
    eventually(lambda: club.read(get_room).heartbeat >= seated)
    with versions(other.client(), f"game-{game['id']}") as announced:
        before = next(announced)
        game = move(Caller(clients[0], tokens[next_move(game)[0]]), game)
        assert before != next(announced) == clients[0].get(f"/version/game-{game['id']}").text

    token, steps = tokens[next_move(game)[0]], sum(seat["step"] for seat in game["seats"])
    twins = at_once(*(lambda c=c: move(Caller(c, token), game, "twin") for c in clients))
    assert twins[0] == twins[1]
    game, turns = twins[0], cycle(clients)
    assert sum(seat["step"] for seat in game["seats"]) == steps + 1
    while game["status"] == "playing":
        game = move(Caller(next(turns), tokens[next_move(game)[0]]), game)
    paid = [seat["payout"] for seat in game["seats"]]
    assert [club.balance(each) - 90 for each in players] == paid and sum(paid) == 19


def share_a_throttle(one, other):
    callers = cycle([one.caller(), other.caller()])
    codes = [next(callers).refused("/tokens", name="Bob", password="a guess")[0] for _ in range(7)]
    assert codes == [401] * 5 + [429] * 2


def share_a_clock(club, players, one, other):
    """The server that started the game dies, and the other runs its clock."""
    table = club.table(POT, "Quick", seats=2, turn_seconds=1)
    for player in players:
        game = sit_down(one.caller(token_of(club, player)), table)
    one.kill()
    watcher = other.caller(token_of(club, players[0]))
    eventually(lambda: all(seat["sheet"] for seat in watcher.get(f"/games/{game['id']}")["seats"]))


def test_two_workers_share_one_sqlite_file(file_url):
    with live_club(file_url) as club, Server(file_url, "--workers", "2") as server:
        table, token = club.table(), token_of(club, club.player())
        by_worker = {}

        def reach_another_worker():
            client = connect(server.address)
            stream = client.get("/healthz").extensions["network_stream"]
            address = stream.get_extra_info("client_addr")
            for worker in psutil.Process(server.process.pid).children():
                if any(each.raddr == address for each in worker.net_connections()):
                    by_worker.setdefault(worker, client).get("/healthz")
            if client not in by_worker.values():
                client.close()
            return len(by_worker) == 2

        eventually(reach_another_worker, 60)
        callers = cycle(Caller(client, token) for client in by_worker.values())
        game = sit_down(next(callers), table)
        with connect(server.address) as client, versions(client, f"game-{game['id']}") as announced:
            seen = {next(announced)}
            for _ in range(2):
                game = move(next(callers), game)
                seen.add(next(announced))
        assert len(seen) == 3
        while game["status"] == "playing":
            game = move(next(callers), game)
        assert club.read(audit).replayed == 1
        server.stop()
        assert not any(worker.is_running() for worker in by_worker)
        assert "Traceback" not in server.output
