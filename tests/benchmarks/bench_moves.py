"""API moves a second from 50 players at once, beside a bare Flask route that commits one row.

Medians of alternating rounds, on SQLite. Moves that settle a game count; paying for the next game
is done between rounds.
"""

import asyncio
import sys
import time

from tests.benchmarks.measuring import AT_LEAST, Row, in_turns, scaled
from tests.benchmarks.players import Connection, served_players
from tests.support.server import Server

PLAYERS = 50
ROUNDS = scaled(9)
MOVES_A_ROUND = scaled(10)


async def _rate(connections, work):
    await asyncio.gather(*(connection.open() for connection in connections))
    start = time.perf_counter()
    counts = await asyncio.gather(*map(work, connections))
    seconds = time.perf_counter() - start
    for connection in connections:
        connection.close()
    return sum(counts) / seconds


async def _play(player):
    moves = 0
    while player.can_move and moves < MOVES_A_ROUND:
        await player.move()
        moves += 1
    return moves


async def _write(connection):
    for step in range(MOVES_A_ROUND):
        await connection.post("/moves", step=step, move="throw")
    return MOVES_A_ROUND


async def _rate_of_moves(players):
    for player in players:
        if not player.can_move:
            await player.open()
            await player.sit_down()
    return await _rate(players, _play)


def rows():
    bare = Server()
    bare.arguments = [sys.executable, "-m", "tests.benchmarks.bare_route"]
    with served_players(PLAYERS) as (_, players), bare, asyncio.Runner() as runner:
        writers = [Connection(bare.port, "unread") for _ in players]
        sides = [
            lambda: runner.run(_rate_of_moves(players)),
            lambda: runner.run(_rate(writers, _write)),
        ]
        rates = in_turns(sides, ROUNDS)
    yield Row(f"a move, {PLAYERS} players at once", *rates, "/s", 0.6, AT_LEAST)
