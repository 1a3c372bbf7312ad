"""Medians with 500 watchers of one game. A move is timed from its request until the last of them
has its drawn part."""

import re
import selectors
import socket
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import httpx
import psutil

from bank.ops.startup import open_store
from bank.store.engine import sqlite_url
from bank.web.server.streams import MOST_FOR_ONE_BROWSER
from tests.benchmarks.measuring import Row, timed
from tests.support.club import Club
from tests.support.server import Server
from tests.support.visiting import Visitor

STREAMS = 500
GAMES = 3
PAGES_BETWEEN_MOVES = 4
# Nobody taps faster, and each server has finished with one move before the next is timed.
SECONDS_BETWEEN_MOVES = 0.1
MOST_MEGABYTES = 250
EVENT = re.compile(rb"(?:event: part\ndata: .*\n\n)?data: [\d.]+\n\n")
BROWSERS = STREAMS // MOST_FOR_ONE_BROWSER * 2


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=30)


def request(method, path, body=b"", cookie=""):
    head = (
        f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {cookie}\r\n"
        f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body


class Audience:
    """Bare sockets, so that the client's own work hides as little as it can."""

    def __init__(self, server, selector):
        self.server, self.selector = server, selector

    def hear(self):
        """The event that every stream was sent."""
        heard, so_far = {}, defaultdict(bytes)
        while len(heard) < STREAMS:
            ready = self.selector.select(30)
            assert ready, f"Only {len(heard)} streams heard."
            for key, _ in ready:
                received = key.fileobj.recv(2**16)
                assert received, "A stream was closed."
                so_far[key.fd] += received
                if found := EVENT.findall(so_far[key.fd]):
                    heard[key.fd] = found[-1]
        return set(heard.values())

    def time_to_reach(self, posted):
        with connect(self.server) as poster:
            time.sleep(SECONDS_BETWEEN_MOVES)
            taken, (event,) = timed(lambda: poster.sendall(posted) or self.hear())
            assert poster.recv(4096).split()[1] in (b"200", b"303")
        return taken, event


@contextmanager
def audience(server, topic, cookies):
    with ExitStack() as stack:
        selector = stack.enter_context(closing(selectors.DefaultSelector()))
        for cookie in islice(cycle(cookies), STREAMS):
            stream = stack.enter_context(connect(server))
            stream.sendall(request("GET", f"/events/{topic}", cookie=cookie))
            selector.register(stream, selectors.EVENT_READ)
        listening = Audience(server, selector)
        listening.hear()
        yield listening


def open_bank(stack):
    url = sqlite_url(Path(stack.enter_context(tempfile.TemporaryDirectory())))
    store = open_store(url)
    club = Club(store, now=datetime.now(UTC))
    club.table()
    club.player("Ann")
    club.player("Bob")
    store.engine.dispose()
    server = stack.enter_context(Server(url))
    player = Visitor(stack.enter_context(httpx.Client(base_url=server.address, trust_env=False)))
    player.sign_in("Ann")
    return server, player


def cookie_of(visitor):
    return "; ".join(map("=".join, visitor.client.cookies.items()))


def watchers_cookie(server):
    with httpx.Client(base_url=server.address, trust_env=False, verify=False) as client:
        (watcher := Visitor(client)).sign_in("Bob")
        return cookie_of(watcher)


def time_the_lobby(player):
    taken, response = timed(player.client.get, "/lobby")
    assert response.status_code == 200
    return taken


def rows():
    moves, broadcasts, megabytes = [], [], 0
    with ExitStack() as stack:
        (server, player), (_, unwatched) = open_bank(stack), open_bank(stack)
        pages = {player: [], unwatched: []}
        bare = Server()
        bare.arguments = [sys.executable, "-m", "tests.benchmarks.broadcast"]
        stack.enter_context(bare)
        unwatched.pay()
        cookies = [watchers_cookie(server) for _ in range(BROWSERS)]
        for _ in range(GAMES):
            here = player.pay().path
            # The first heartbeat of an idle bank changes every game's version.
            time.sleep(1)
            topic = f"game-{here.rpartition('/')[2]}"
            with (
                audience(server, topic, cookies) as watching,
                audience(bare, topic, cookies) as baseline,
            ):
                while move := player.next_move():
                    form = urlencode(move.values, doseq=True).encode()
                    taken, event = watching.time_to_reach(
                        request("POST", move.action, form, cookie_of(player))
                    )
                    moves.append(taken)
                    taken, same = baseline.time_to_reach(request("POST", "/", event))
                    broadcasts.append(taken)
                    version = player.client.get(f"/version/{topic}").text
                    assert same == event and event.endswith(f"data: {version}\n\n".encode())
                    player.get(here)
                    for turn in range(PAGES_BETWEEN_MOVES):
                        for side in list(pages)[:: -1 if turn % 2 else 1]:
                            pages[side].append(time_the_lobby(side))
                    resident = psutil.Process(server.process.pid).memory_info().rss
                    megabytes = max(megabytes, resident / 1e6)
                # An empty post ends the bare streams.
                httpx.post(bare.address, trust_env=False)
    yield Row("a move, against a bare broadcast", median(moves), median(broadcasts), "ms", 5)
    yield Row(
        "the lobby, against a server with no streams", *map(median, pages.values()), "ms", 1.2
    )
    yield Row("most memory between moves, against the limit", megabytes, MOST_MEGABYTES, "MB", 1)
