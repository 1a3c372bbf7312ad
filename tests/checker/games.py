"""Seeded odds of every kind, rule and prize, and honest records of games played at them."""

import json
from dataclasses import replace
from itertools import count

from bank.fairness import (
    DiceSource,
    GameFacts,
    LoggedMove,
    SeatFacts,
    canonical,
    with_jackpot_held,
    write_record,
)
from bank.odds import odds_from_document
from bank.odds.kinds.terms import Kind
from bank.rules import Pace, Play, Point, bank_move, play_bank, to_move
from bank.rules.choices import DECLARE
from bank.rules.house_rules import RULES

WINS = ["push", "evens", "3 to 2", "10 to 3", "99998 to 1", "12345.678901 to 7.000003"]
PRIZES = [*WINS, "lose", "1 for 3", "1 chip", "500 chips", "1000000000 chips"]
SHARES = ["0%", "5%", "12.5%", "33.333333%", "99.999999%"]


def _rules(chance):
    def value(rule):
        if rule.choices:
            return chance.sample(rule.choices, chance.randint(1, len(rule.choices)))
        return chance.randint(1, rule.most) if rule.most else not rule.default

    return {key: value(rule) for key, rule in RULES.items() if chance.random() < 0.3}


def _some(chance, **settings):
    return {key: value for key, value in settings.items() if chance.random() < 0.5}


def _pay_table(chance, extras):
    ends = sorted(chance.sample([*range(1, 90), 200, 315, 334, 335, 336], 4))
    totals = [f"0-{ends[0]}", f"{ends[1]}-{ends[2] - 1}", f"{ends[2]}", f"{ends[3]}+"]
    jackpot = {
        "total": chance.choice([*totals, "40+"]),
        "start": chance.choice([1, 1000]),
        "per_game": chance.choice([0, 3]),
    }
    pays = {each: chance.choice(PRIZES) for each in totals}
    return {"pays": pays} | extras | _some(chance, jackpot=jackpot)


def _beat_the_bank(chance, extras):
    bank = {
        "odds": chance.choice(WINS),
        "head_start": chance.choice([0, 0, 1, 5, 123, 333, 335]),
        "ties": chance.choice(["lose", "push", "win"]),
    }
    return {"bank": bank} | extras


def _pot(chance, _):
    split = chance.choice([[100], [70, 30], [50, 30, 20], [34, 33, 33], [20] * 5])
    rest = _some(chance, rake=chance.choice(SHARES), rake_cap=3, wins="lowest", added=101)
    return {"pot": {"split": split} | rest}


TERMS = {Kind.PAY_TABLE: _pay_table, Kind.BEAT_THE_BANK: _beat_the_bank, Kind.POT: _pot}


def random_odds(chance):
    kind, most = chance.choice(list(Kind)), chance.choice([7, 1000, 10**9])
    bonus = {"hooligan": chance.choice(SHARES), "five": chance.choice(SHARES)}
    extras = _some(chance, bonus=bonus, max_prize=most * chance.choice([1, 3]))
    document = {"kind": kind.value, "fee": {"min": 2, "max": most}, "rules": _rules(chance)}
    document |= _some(chance, approve_over=400, notes="Cocked dice\nare thrown again.")
    return odds_from_document(document | TERMS[kind](chance, extras))


def _move(chance, play):
    """Sensible enough to reach fresh dice and straights, and wayward enough to try the rest."""
    if chance.random() < 0.15 and DECLARE[Point.H] in play.legal_moves:
        return DECLARE[Point.H]
    return bank_move(play.frame) if chance.random() < 0.7 else chance.choice(play.legal_moves)


def random_record(chance):
    odds = random_odds(chance)
    terms = odds.terms
    seeds = ["a", "Zoë", "🎲" * 64, " "][: chance.randint(terms.fewest_players, 4)]
    pace = Pace.TURNS if terms.is_among_players else chance.choice(list(Pace))
    source = DiceSource.of(chance.randbytes(32), seeds)
    order = source.order_round(len(seeds), pace).order
    plays, logs = dict.fromkeys(order, Play.start(odds.rules)), {seat: [] for seat in order}
    void_after = chance.randrange(40) if chance.random() < 0.2 else None
    for tick in count():
        seats = to_move(order, {seat: play.sheet for seat, play in plays.items()}, pace)
        if not seats or tick == void_after:
            break
        seat = chance.choice(seats)
        move = _move(chance, plays[seat])
        plays[seat] = plays[seat].move(move, source.roll_for(seat))
        logs[seat].append(LoggedMove(tick, move, auto=seat == 2))
    fees = [chance.randint(odds.min_fee, odds.max_fee) for _ in seeds]
    if terms.has_equal_fees:
        fees = fees[:1] * len(seeds)
    rows = [
        SeatFacts(n, 10 + n, fees[n - 1], seed, n == 3, logs[n], plays[n].sheet.frames)
        for n, seed in enumerate(seeds, 1)
    ]
    is_void = bool(seats)
    bank = () if is_void else play_bank(odds.rules, source.roll_for(0)).sheet.frames
    facts = GameFacts(17, odds, odds.to_document(), pace, source.server_seed, rows, bank)
    if chance.random() < 0.25:
        facts = replace(facts, server_seed=None, entered_by=[1, 4])
    record = write_record(facts, void=is_void)
    if not is_void:
        record = with_jackpot_held(record, odds, chance.choice([0, 7, 10**15 + 1]))
    return json.loads(canonical(record))
