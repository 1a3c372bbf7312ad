"""Medians over HTTP at 100,000 entries, against 1,000. Each includes the page that follows."""

from contextlib import ExitStack
from statistics import median

import httpx
import psutil

from tests.benchmarks.banks import PLAYERS, bank_of
from tests.benchmarks.measuring import Row, scaled, timed
from tests.support.server import Server
from tests.support.visiting import Visitor

GAMES = scaled(40)
WARM_UP_GAMES = 2
MOST_MEGABYTES = 150


class Side:
    def __init__(self, stack, url, name=PLAYERS[0]):
        self.server = stack.enter_context(Server(url))
        client = stack.enter_context(httpx.Client(base_url=self.server.address, trust_env=False))
        self.player = Visitor(client)
        self.player.sign_in(name)
        self.moves, self.settlements, self.megabytes = [], [], 0

    def move(self):
        """False once the game is over."""
        form = self.player.next_move()
        if form is None:
            return False
        taken, page = timed(self.player.send, form)
        assert page.status == 200 and not page.notices, page.text
        (self.settlements if page.document.all(id="result") else self.moves).append(taken)
        resident = psutil.Process(self.server.process.pid).memory_info().rss
        self.megabytes = max(self.megabytes, resident / 1e6)
        return True


def play(sides, games):
    for side in sides:
        side.moves, side.settlements = [], []
    for game in range(games):
        # Move by move, and taking turns to lead, so that a busy machine slows both alike.
        playing = sides[::-1] if game % 2 else sides
        for side in playing:
            side.player.pay()
        while playing:
            playing = [side for side in playing if side.move()]
    assert all(len(side.settlements) == games for side in sides)


def rows():
    with ExitStack() as stack:
        urls = [stack.enter_context(bank_of(entries)) for entries in (1_000, scaled(100_000))]
        small, large = sides = [Side(stack, url) for url in urls]
        play(sides, WARM_UP_GAMES)
        play(sides, GAMES)
    yield Row("a move", median(large.moves), median(small.moves), "ms", 1.2)
    yield Row("a settlement", median(large.settlements), median(small.settlements), "ms", 1.2)
    yield Row(
        "most memory between moves, against the limit", large.megabytes, MOST_MEGABYTES, "MB", 1
    )
