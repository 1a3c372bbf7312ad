import json
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bank.fairness import (
    DiceSource,
    GameFacts,
    LoggedMove,
    SeatFacts,
    canonical,
    check_record,
    write_record,
)
from bank.odds import odds_from_document
from bank.refusals import GameNotOver, UnreadableFile
from bank.rules import Pace, Play, play_bank, to_move

TERMS = {
    "pay-table": {"pays": {"30+": "evens"}, "bonus": {"hooligan": "25%"}},
    "beat-the-bank": {"bank": {"odds": "evens", "head_start": 0, "ties": "push"}},
    "pot": {"pot": {"split": [70, 30]}},
}
GAMES = [(kind, Pace.TURNS) for kind in TERMS] + [("beat-the-bank", Pace.TOGETHER)]


def played(kind="beat-the-bank", pace=Pace.TURNS, seed=0, moves=1000):
    """Three players make up to so many random moves."""
    chooser = Random(seed)
    odds = odds_from_document({"name": "Test", "kind": kind, **TERMS[kind]})
    source = DiceSource.of(chooser.randbytes(32), "abc")
    order = source.order_round(3, pace).order
    plays, logs = dict.fromkeys(order, Play.start(odds.rules)), {seat: [] for seat in order}
    for tick in range(moves):
        if seats := to_move(order, {seat: play.sheet for seat, play in plays.items()}, pace):
            seat = chooser.choice(seats)
            move = chooser.choice(plays[seat].legal_moves)
            plays[seat] = plays[seat].move(move, source.roll_for(seat))
            logs[seat].append(LoggedMove(tick, move, auto=seat == 2))
    seats = [
        SeatFacts(n, 10 + n, 10, "abc"[n - 1], n == 3, logs[n], plays[n].sheet.frames)
        for n in (1, 2, 3)
    ]
    bank = play_bank(odds.rules, source.roll_for(0)).sheet.frames
    return GameFacts(17, odds, odds.to_document(), pace, source.server_seed, seats, bank)


@pytest.mark.parametrize(("kind", "pace"), GAMES)
@pytest.mark.parametrize("seed", range(5))
def test_honest_records_verify(kind, pace, seed):
    facts = played(kind, pace, seed)
    for game in (facts, replace(facts, server_seed=None, entered_by=[1])):
        record = json.loads(canonical(write_record(game)))
        assert check_record(record | {"comment": "unknown keys are let be"}) == []
        listed = [(row["point"], row["count"]) for row in record["frames"] if row["seat"] == 1]
        assert tuple(listed) == facts.seats[0].frames


@pytest.mark.parametrize(("kind", "pace"), GAMES)
def test_a_game_voided_at_any_moment_verifies_and_refunds(kind, pace):
    for moves in range(30):
        record = write_record(played(kind, pace, moves=moves), void=True)
        assert check_record(record) == []
        assert {(seat["total"], seat["payout"]) for seat in record["seats"]} == {(None, 10)}


@pytest.mark.parametrize("seats", [0, 2])
def test_a_game_voided_before_its_start_has_no_throws(seats):
    facts = played(moves=0)
    record = write_record(replace(facts, started=False, seats=facts.seats[:seats]), void=True)
    assert (record["throws"], check_record(record)) == ([], [])


def test_an_unfinished_game_has_no_record():
    with pytest.raises(GameNotOver):
        write_record(played(moves=5))


def test_the_record_says_what_the_service_did_for_players():
    record = write_record(played())
    assert [seat.get("seed_by_server") for seat in record["seats"]] == [None, None, True]
    assert {throw["seat"] for throw in record["throws"] if throw.get("auto")} == {2}


def first_throw(record, seat):
    return next(row for row in record["throws"] if (row["seat"], row["frame"]) == (seat, 1))


FORGERIES = [
    (lambda r: r.update(commitment="0" * 64), "not of this server seed"),
    (lambda r: r["seats"][0].update(seed="other"), "other dice"),
    (lambda r: first_throw(r, 1).update(dice=[6] * 5), "other dice"),
    (lambda r: r["throws"].pop(0), "order round differs"),
    (lambda r: r["throws"].insert(9, first_throw(r, 0)), "out of turn"),
    (lambda r: r["throws"].remove(first_throw(r, 1)), "out of sequence"),
    (lambda r: r["odds"]["rules"].update(fixed_order=True), "illegal"),
    (lambda r: first_throw(r, 0).update(point=None), "fixed way of playing"),
    (lambda r: first_throw(r, 0).update(kept=[]), "wrong dice are set aside"),
    (lambda r: r["throws"].pop(), "not full"),
    (lambda r: r["frames"][0].update(count=14), "another frame"),
    (lambda r: r["seats"][0].update(total=300), "total is wrong"),
    (lambda r: r["seats"][0].update(payout=7), "payout is wrong"),
    (lambda r: r["seats"][0].update(fee=1001), "fee is out of range"),
    (lambda r: r["seats"].reverse(), "numbered from 1"),
    (lambda r: r.update(status="void"), "cannot be voided"),
    (lambda r: r.update(dice="entered"), "have no throws"),
]


@pytest.mark.parametrize(("tamper", "finding"), FORGERIES)
def test_tampering_is_found(tamper, finding):
    record = write_record(played())
    tamper(record)
    assert finding in "\n".join(map(str, check_record(record)))


def test_an_impossible_entered_frame_is_found():
    record = write_record(replace(played(), server_seed=None))
    record["frames"][0]["count"] = 16
    assert [finding.where for finding in check_record(record)] == ["seat 1, frame 1"]


def test_a_malformed_record_is_refused_by_place():
    record = write_record(played())
    record["throws"][4]["dice"][1] = "six"
    with pytest.raises(UnreadableFile, match=r"throws\[4\]\.dice\[1\]"):
        check_record(record)


JUNK = [None, True, -1, 0, 2, 10**30, 1.5, "", "H", "\ud800", [], [[]], [1] * 5, {}, {"a": 1}]
TEXTS = [canonical(write_record(played(*game))) for game in GAMES]
TEXTS.append(canonical(write_record(replace(played(), server_seed=None))))


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.sampled_from(TEXTS), st.integers(), st.sampled_from([*JUNK, "delete"]))
def test_any_damage_gives_findings_or_a_refusal(text, seed, junk):
    chooser = Random(seed)
    node = record = json.loads(text)
    while True:
        key = chooser.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (node[key] and isinstance(node[key], dict | list)) or chooser.random() < 0.15:
            break
        node = node[key]
    if junk == "delete":
        del node[key]
    else:
        node[key] = junk
    try:
        findings = check_record(record)
    except UnreadableFile as refusal:
        assert "cannot be read at" in refusal.message
    else:
        assert all(finding.expected != finding.found for finding in findings)
