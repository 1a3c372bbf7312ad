"""A player's figures, their bests, and their rows in the spreadsheet."""

import csv
import io
from datetime import timedelta

import pytest

from bank.games.holds import decline, release
from bank.games.real_dice import correct_sheets
from bank.games.settling import void_game
from bank.reports.history import (
    best_since,
    bests_in_game,
    career_of,
    club_record,
    past_games,
    recent_totals,
)
from bank.reports.standings import best_totals, biggest_wins, standings
from bank.rules import Point
from bank.seasons.standings import ranked
from tests.audit.forging import exported
from tests.support.club import ALWAYS_HELD, ALWAYS_TRIPLES, POT
from tests.support.sheets import begin_season, score_game

LOWEST_WINS = POT + 'wins = "lowest"\n'


@pytest.fixture
def ann(club):
    return club.player()


@pytest.fixture
def bob(club):
    return club.player("Bob")


def announced(club, game, *players):
    found = club.read(bests_in_game, game, [player.id for player in players])
    return [(best.name, best.beaten, best.is_club_record) for best in found]


def sheet_rows(club, **period):
    rows = list(csv.DictReader(io.StringIO(exported(club, "csv", **period).decode("utf-8-sig"))))
    assert all(None not in row and None not in row.values() for row in rows)
    return [row for row in rows if row["kind"] == "sheet"]


def test_figures_and_rows_follow_rulings_and_leave_out_voids_and_low_games(club, ann, bob):
    table = club.table(ALWAYS_HELD, uses_real_dice=True)
    mistyped, declined = (score_game(club, table, {ann: total}) for total in (12, 40))
    club.do(correct_sheets, mistyped, {(1, Point.H): 1}, "Missed", club.banker, club.now)
    club.do(decline, declined, ann.id, "Cocked die", club.banker, club.now)
    club.do(void_game, club.enter(club.table(), ann), "Fire drill", club.banker, club.now)
    club.now += timedelta(days=1)
    low = score_game(club, club.table(LOWEST_WINS, uses_real_dice=True, seats=2), {ann: 50, bob: 3})

    assert club.read(career_of, ann.id) == (3, 32, 32, 2)
    assert club.read(career_of, bob.id) == (1, None, None, 0)
    assert club.read(recent_totals, ann.id, 5) == [32]
    assert club.read(club_record) == ("Ann", 32) and announced(club, low, ann, bob) == []
    games = club.read(past_games, ann.id, low, 5).games
    assert [(game.id, game.sheet.total, game.payout) for game in games] == [
        (declined, 40, 10),
        (mistyped, 32, 30),
    ]
    columns = ("name", "game", "ones", "sixes", "hooligan", "total", "payout", "account", "amount")
    assert [[row[column] for column in columns] for row in sheet_rows(club)] == [
        ["Ann", str(mistyped), "0", "12", "20", "32", "30", "", ""],
        ["Ann", str(declined), "2", "18", "20", "40", "10", "", ""],
        ["Ann", str(low), "0", "30", "20", "50", "5", "", ""],
        ["Bob", str(low), "3", "0", "0", "3", "14", "", ""],
    ]
    assert [row["player"] for row in sheet_rows(club, since=club.now)] == [str(ann.id), str(bob.id)]


def test_a_best_must_beat_an_earlier_total(club, ann, bob):
    alone = club.table(ALWAYS_TRIPLES, uses_real_dice=True)
    plays = [(ann, 100), (bob, 70), (bob, 90), (bob, 90), (bob, 100), (ann, 101)]
    games = [score_game(club, alone, {player: total}) for player, total in plays]
    assert [announced(club, game, ann, bob) for game in games] == [
        *([], [], [("Bob", 70, False)], []),
        *([("Bob", 90, False)], [("Ann", 100, True)]),
    ]
    since = club.now
    club.now += timedelta(minutes=1)
    assert club.read(best_since, since, club.now) is None
    both = score_game(club, club.table(POT, uses_real_dice=True, seats=2), {ann: 105, bob: 110})
    assert announced(club, both, ann, bob) == [("Ann", 101, False), ("Bob", 101, True)]
    score_game(club, alone, {ann: 110})
    assert club.read(best_since, since, club.now).name == "Bob" and club.read(club_record) == (
        "Bob",
        110,
    )


@pytest.mark.parametrize("is_released", [True, False])
def test_a_held_total_waits_and_a_declined_one_never_counts(club, ann, bob, is_released):
    season, paid = begin_season(club, "best"), club.table(ALWAYS_TRIPLES, uses_real_dice=True)
    score_game(club, paid, {ann: 20})
    score_game(club, paid, {bob: 30})
    since = club.now
    club.now += timedelta(minutes=1)
    game = score_game(club, club.table(ALWAYS_HELD, uses_real_dice=True), {ann: 95})

    def told():
        cheered = club.read(best_since, since, club.now)
        return {
            "cheered": (cheered and cheered.name, announced(club, game, ann)),
            "record": club.read(club_record),
            "her best": club.read(career_of, ann.id).best,
            "night": [(each.name, each.best_total, each.won) for each in club.read(standings, 1)],
            "lists": (club.read(best_totals, 1)[0].total, len(club.read(biggest_wins, 1))),
            "season": [(each.name, each.score) for each in club.read(ranked, season)],
        }

    without = {
        "cheered": (None, []),
        "record": ("Bob", 30),
        "her best": 20,
        "night": [("Bob", 30, 20), ("Ann", 20, 20)],
        "lists": (30, 2),
        "season": [("Bob", 30), ("Ann", 20)],
    }
    assert told() == without
    if is_released:
        club.do(release, game, club.banker, club.now)
        assert told() == {
            "cheered": ("Ann", [("Ann", 30, True)]),
            "record": ("Ann", 95),
            "her best": 95,
            "night": [("Ann", 95, 40), ("Bob", 30, 20)],
            "lists": (95, 3),
            "season": [("Ann", 95), ("Bob", 30)],
        }
    else:
        club.do(decline, game, ann.id, "Loaded dice", club.banker, club.now)
        assert told() == without
        club.now += timedelta(minutes=1)
        assert announced(club, score_game(club, paid, {ann: 91}), ann) == [("Ann", 30, True)]
