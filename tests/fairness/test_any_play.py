"""Any legal way of playing leaves a record that checks, and a changed one does not."""

import random

from bank.fairness import (
    DiceSource,
    GameFacts,
    LoggedMove,
    SeatFacts,
    check_record,
    write_record,
)
from bank.odds import read_odds
from bank.rules import Pace, Play
from bank.rules.house_rules import RULES
from tests.support.club import SATURDAY


def random_record(chance):
    key = chance.choice([key for key in RULES if RULES[key].is_switch])
    rule = f"{key} = {chance.choice(['true', 'false'])}"
    odds, secret = read_odds(f"{SATURDAY}[rules]\n{rule}"), chance.randbytes(32)
    play, moves, roll = Play.start(odds.rules), [], DiceSource.of(secret, ["a"]).roll_for(1)
    while play.frame:
        moves.append(LoggedMove(len(moves), chance.choice(play.legal_moves)))
        play = play.move(moves[-1].move, roll)
    seat = SeatFacts(1, 1, 10, "a", moves=moves)
    return write_record(GameFacts(1, odds, odds.to_document(), Pace.TURNS, secret, [seat]))


def test_honest_records_pass_and_a_die_wrongly_set_aside_is_found():
    chance = random.Random(3)
    for _ in range(60):
        record = random_record(chance)
        assert check_record(record) == []
        throw = chance.choice([row for row in record["throws"] if row["kept"]])
        throw["kept"] = throw["kept"][1:]
        assert check_record(record)
