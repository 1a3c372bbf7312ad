"""200 API players, each moving every two seconds and listening to their game's stream.

Spells of that alternate with one player moving alone, which gives the idle median. A move that its
stream has not announced within two seconds of its answer counts as an error.
"""

import asyncio
import re
import sys
import time
from statistics import median, quantiles

import psutil

from tests.benchmarks.measuring import AT_MOST, Row, scaled
from tests.benchmarks.players import BadAnswer, Connection, served_players

PLAYERS = scaled(200)
SECONDS_BETWEEN_MOVES = 2
SPELLS, MOVES_A_SPELL = scaled(3), 5
IDLE_MOVES, SECONDS_BETWEEN_IDLE_MOVES = 60, 0.01
# Players start up to this far into a game, so that some are always settling and paying.
MOST_MOVES_AHEAD = 24
VERSION = re.compile(rb"data: (\d+)")


async def _time_a_move(player):
    start = time.perf_counter()
    await player.move()
    return (time.perf_counter() - start) * 1000


async def _get_ahead(player):
    await player.open()
    await player.sit_down()
    for _ in range(player.random.randrange(MOST_MOVES_AHEAD)):
        await (player.move() if player.can_move else player.sit_down())
    player.close()


async def _move_alone(player):
    await player.open()
    times = []
    for _ in range(IDLE_MOVES):
        if not player.can_move:
            await player.sit_down()
        await asyncio.sleep(SECONDS_BETWEEN_IDLE_MOVES)
        times.append(await _time_a_move(player))
    player.close()
    return times


async def _hear(stream, version):
    async with asyncio.timeout(SECONDS_BETWEEN_MOVES):
        while True:
            found = VERSION.match(await stream.reader.readuntil(b"\n"))
            if found and int(found[1]) >= version:
                return


async def _watch_a_game(player, stream):
    if not player.can_move:
        await player.sit_down()
    await stream.open()
    stream.send("GET", f"/events/game-{player.game['id']}")


async def _move_in_the_crowd(player, times, errors):
    clock, stream = asyncio.get_running_loop().time, Connection(player.port, "unread")
    try:
        await asyncio.sleep(player.random.uniform(0, SECONDS_BETWEEN_MOVES))
        due = clock() + SECONDS_BETWEEN_MOVES
        await player.open()
        await _watch_a_game(player, stream)
        for _ in range(MOVES_A_SPELL):
            # By the timetable, so that a slow server gets no fewer moves.
            await asyncio.sleep(due - clock())
            due += SECONDS_BETWEEN_MOVES
            times.append(await _time_a_move(player))
            await _hear(stream, player.game["version"])
            if not player.can_move:
                await _watch_a_game(player, stream)
        # The stream stays open while the others finish.
        await asyncio.sleep(due - clock())
    except (BadAnswer, OSError, EOFError) as error:
        errors.append(error)
        player.game = None
    finally:
        player.close()
        stream.close()


async def _measure(process, loner, crowd):
    idle, busy, errors, resident = [], [], [], 0
    await asyncio.gather(*map(_get_ahead, crowd))
    for _ in range(SPELLS):
        idle += await _move_alone(loner)
        spell = asyncio.gather(*(_move_in_the_crowd(player, busy, errors) for player in crowd))
        while not spell.done():
            resident = max(resident, process.memory_info().rss)
            await asyncio.wait([spell], timeout=0.1)
        await spell
    return idle, busy, errors, resident


def rows():
    with served_players(1 + PLAYERS) as (server, (loner, *crowd)):
        process = psutil.Process(server.process.pid)
        idle, busy, errors, resident = asyncio.run(_measure(process, loner, crowd))
    for error in errors[:5]:
        print(repr(error), file=sys.stderr)
    p99 = quantiles(busy, n=100, method="inclusive")[-1]
    yield Row(f"errors in {len(busy):,} moves", len(errors), None, "errors", 0, AT_MOST)
    yield Row("a move's p99, against the idle median", p99, median(idle), "ms", 10)
    yield Row("most memory", resident / 1e6, None, "MB", 300)
