"""Remembering the engine's answers must never change one."""

import random
from copy import deepcopy

from bank.fairness import (
    DiceSource,
    GameFacts,
    LoggedMove,
    SeatFacts,
    check_record,
    replay,
    write_record,
)
from bank.fairness.stages import Stage
from bank.odds import read_odds
from bank.rules import Pace, Play
from tests.support.club import SATURDAY


def random_record(chance):
    rule = chance.choice(["", "passing = false", "fresh_dice = false", "fixed_order = true"])
    odds, secret = read_odds(f"{SATURDAY}[rules]\n{rule}"), chance.randbytes(32)
    play, moves, roll = Play.start(odds.rules), [], DiceSource.of(secret, ["a"]).roll_for(1)
    while play.frame:
        moves.append(LoggedMove(len(moves), chance.choice(play.legal_moves)))
        play = play.move(moves[-1].move, roll)
    seat = SeatFacts(1, 1, 10, "a", moves=moves)
    return write_record(GameFacts(1, odds, odds.to_document(), Pace.TURNS, secret, [seat]))


def spoiled(record, chance):
    record = deepcopy(record)
    throw = chance.choice([row for row in record["throws"] if row["kept"]])
    if chance.random() < 0.3:
        throw["point"] = chance.choice([None, *"123456H"])
    else:
        throw["kept"] = chance.choice([throw["kept"][::-1], throw["kept"][1:], throw["dice"]])
    return record


def test_findings_are_those_of_an_engine_that_is_asked_about_every_throw(monkeypatch):
    chance = random.Random(3)
    honest = [random_record(chance) for _ in range(60)]
    records = honest + [spoiled(record, chance) for record in honest for _ in range(15)]
    remembered = [check_record(record) for record in records]
    assert not any(remembered[: len(honest)])
    assert sum(map(bool, remembered)) > len(records) / 2
    monkeypatch.setattr(
        replay, "_advance", lambda _, stage, row: Stage.of(replay._follow(stage.frame, row))
    )
    assert [check_record(record) for record in records] == remembered
