"""The browser and `hooligan verify` give each record the same verdict, and it is the right one."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from bank.fairness import canonical, write_record
from bank.rules import Pace
from tests.checker.asking import ask, browser_says, python_says
from tests.checker.conftest import FOLDER
from tests.checker.edits import edited
from tests.checker.games import random_record
from tests.fairness.test_record import FORGERIES, first_throw, played

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture(scope="module")
def honest():
    chance = Random(1)
    return [random_record(chance) for _ in range(300)]


def saved(facts, **options):
    return json.loads(canonical(write_record(facts, **options)))


def real_dice():
    return saved(replace(played(), server_seed=None, entered_by=[1, 2]))


def both_say(checker, records):
    """The one verdict that both checkers give all of these."""
    verdicts = {answer["verdict"] for answer in browser_says(checker, records)}
    (verdict,) = verdicts | set(map(python_says, records))
    return verdict


def test_honest_records_are_sound_and_only_real_dice_go_unchecked(checker, honest):
    for record, answer in zip(honest, browser_says(checker, honest), strict=True):
        assert (answer["said"], python_says(record)) == ("", "sound")
        assert len(answer["unchecked"]) == (record["dice"] == "entered")


def test_every_released_record_is_sound(checker):
    records = [json.loads(path.read_bytes()) for path in RELEASED.glob("*/record.json")]
    for path in RELEASED.glob("*/journal.jsonl"):
        lines = map(json.loads, path.read_bytes().splitlines())
        records += [line["record"] for line in lines if "record" in line]
    assert both_say(checker, records) == "sound"


def test_a_game_voided_at_any_moment_is_sound(checker):
    games = [played(pace=pace, moves=moves) for pace in Pace for moves in range(25)]
    games += [replace(games[0], started=False, seats=games[0].seats[:size]) for size in (0, 2)]
    assert both_say(checker, [saved(game, void=True) for game in games]) == "sound"


def void_before_the_bank_plays(record):
    record.update(saved(played(), void=True))


def call_it_real_dice(record):
    record.update(real_dice(), server_seed=record["server_seed"])


MORE_FORGERIES = [
    lambda r: r["odds"]["bank"].update(head_start=200) or r["seats"][0].update(payout=20),
    lambda r: r["frames"][-1].update(count=r["frames"][-1]["count"] + 1),
    lambda r: first_throw(r, 1)["dice"].pop(),
    lambda r: r["throws"][0]["dice"].pop(),
    lambda r: r["throws"].clear(),
    lambda r: r["throws"].append(r["throws"][-1]),
    lambda r: r["frames"].reverse(),
    lambda r: r["seats"][1].update(account=r["seats"][0]["account"]),
    lambda r: r["odds"].update(max_prize=1000) or r["seats"][0].update(fee=0),
    lambda r: r.update(entered_by=[1]),
    lambda r: r.update(jackpot_held=0),
    void_before_the_bank_plays,
    call_it_real_dice,
]


@pytest.mark.parametrize("tamper", [tamper for tamper, _ in FORGERIES] + MORE_FORGERIES)
def test_a_forgery_is_found(checker, tamper):
    record = saved(played())
    tamper(record)
    assert both_say(checker, [record]) == "unsound"


@pytest.mark.parametrize(
    "tamper",
    [
        lambda r: r["seats"][0].update(seed="a"),
        lambda r: r.update(commitment="0" * 64),
        lambda r: r.update(entered_by=[]),
        lambda r: r.update(entered_by=[2, 1]),
        lambda r: r["frames"].insert(0, r["frames"].pop(1)),
        lambda r: r["frames"][0].update(count=16),
        lambda r: r["frames"].pop(),
    ],
)
def test_a_forgery_with_real_dice_is_found(checker, tamper):
    record = real_dice()
    tamper(record)
    assert both_say(checker, [record]) == "unsound"


@pytest.mark.parametrize(
    ("point", "count", "verdict"),
    [
        ("H", 0, "unsound"),
        ("H", 1, "sound"),
        ("6", 0, "unsound"),
        ("6", 1, "sound"),
        ("5", 1, "unsound"),
        ("1", 2, "sound"),
    ],
)
def test_the_banks_real_dice_are_held_to_its_way(checker, point, count, verdict):
    record = saved(replace(played(), server_seed=None, bank_frames=()), void=True)
    record["frames"].append({"seat": 0, "frame": 1, "point": point, "count": count})
    assert both_say(checker, [record]) == verdict


def test_a_finding_says_what_was_due(checker):
    record = saved(played())
    due = record["seats"][0]["payout"]
    record["seats"][0]["payout"] = 40
    (answer,) = browser_says(checker, [record])
    assert answer["said"] == f"Seat 1's payout should be {due}, but is 40."


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (lambda r: r.update(format=2), "newer format"),
        (lambda r: r["odds"]["rules"].update(wild_ones=True), "rules.wild_ones"),
        (lambda r: r["odds"].update(kind="raffle"), "kind"),
        (lambda r: r["odds"].update(constructor=1), "constructor"),
        (lambda r: r["odds"]["bank"].update(odds="1:1"), "bank.odds"),
        (lambda r: r["throws"][4].update(dice=[1, "six"]), "throws[4].dice[1]"),
        (lambda r: r.pop("server_seed"), "server_seed"),
    ],
)
def test_what_is_not_known_is_refused_by_place(checker, change, place):
    record = saved(played())
    change(record)
    assert both_say(checker, [record, None, [], 5]) == "unreadable"
    assert place in browser_says(checker, [record])[0]["said"]


def test_a_field_outside_the_format_is_said_to_be_unchecked(checker):
    record = saved(played())
    noted, plain = browser_says(checker, [record | {"comment": "Saved on Sunday"}, record])
    assert (noted["verdict"], len(noted["unchecked"]), plain["unchecked"]) == ("sound", 1, [])


def test_random_edits_get_the_same_verdict_from_both(checker, honest):
    chance = Random(2)
    records = [edited(chance, chance.choice(honest)) for _ in range(3000)]
    verdicts = list(map(python_says, records))
    for record, due, answer in zip(records, verdicts, browser_says(checker, records), strict=True):
        assert answer["verdict"] == due, f"{answer['said']} {json.dumps(record)}"
    assert sorted(Counter(verdicts).values())[-3] > 200


def test_five_at_once_and_five_gathered_under_each_rule(checker):
    """Seeds seldom give these, so the throws are put straight to the rules."""
    function = """([rules, counts]) => {
      const odds = Odds.read({ kind: "pay-table", pays: { "0+": "push" }, rules });
      const throws = counts.map(([size, sixes], at) => ({
        seat: 1, frame: 1, throw: at + 1, point: "6",
        dice: Array(size).fill(1).fill(6, 0, sixes), kept: Array(sixes).fill(6),
      }));
      return Play.fromThrows(throws, [1], "turns", odds).frames.map((frame) => frame.count);
    }"""
    at_once, gathered = [(5, 5)] * 3, [(5, 3), (2, 2)]
    cases = [
        ({}, at_once),
        ({}, [*gathered, (5, 2)]),
        ({"fresh_dice_at_once": True}, at_once),
        ({"fresh_dice_at_once": True}, gathered),
        ({"fresh_dice": False}, at_once[:1]),
    ]
    assert ask(checker, function, cases) == [[15], [7], [15], [5], [5]]


@pytest.mark.parametrize(
    ("fee", "verdict"),
    [("10", "sound"), ("1001", "unsound"), ("10.0", "unreadable"), ("1e1", "unreadable")],
)
def test_a_saved_file_gets_one_verdict_however_its_numbers_are_written(
    chromium, tmp_path, fee, verdict
):
    file = tmp_path / "record.json"
    record = saved(played())
    record["odds"]["name"] = 'The "1.5" table'
    file.write_text(json.dumps(record).replace('"fee": 10,', f'"fee": {fee},'))
    assert python_says(json.loads(file.read_text())) == verdict
    with chromium.new_page() as page:
        page.goto((FOLDER / "check.html").as_uri())
        page.set_input_files("input[type=file]", file)
        assert page.get_attribute("[data-verdict]", "data-verdict") == verdict
