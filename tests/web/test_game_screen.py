"""What the felt offers to quick play, what it ticks, and what it cheers."""

import pytest

from bank.odds import read_odds
from bank.odds.solver import advise
from bank.rules import Dice, Play, parse_move
from bank.web.views.dice import DiceView
from tests.games.company import wait
from tests.support.club import ALWAYS_TRIPLES, SATURDAY

PAYS = 'name = "Test"\nkind = "pay-table"\n[pays]\n'


def felt_after(moves, *throws):
    rules, moves = read_odds(SATURDAY).rules, map(parse_move, moves.split(","))
    return DiceView(Play.replay(rules, moves, lambda _, number, __: Dice(throws[number - 1])))


def follows(page):
    return "data-follows" in page.html


@pytest.mark.parametrize("dice", [(2, 3, 4, 6, 6), (1, 2, 3, 4, 4), (1, 1, 6, 6, 3)])
def test_the_ticked_dice_are_those_that_the_hint_calls_best(dice):
    felt = felt_after("throw,declare H", dice)
    best = advise(read_odds(SATURDAY), felt.frame)[0].move
    assert tuple(sorted(die.face for die in felt.loose if die.suggested)) == best.faces


def test_a_five_and_an_h_are_cheered_only_on_the_throw_that_makes_them():
    fours = [(4, 4, 4, 1, 2), (4, 4), (1, 2, 3, 5, 6)]
    assert felt_after("throw,declare 4", *fours).cheer is None
    assert felt_after("throw,declare 4,throw", *fours).cheer == "Five 4s!"
    assert felt_after("throw,declare 4,throw,throw", *fours).cheer is None
    assert felt_after("throw", (1, 2, 3, 4, 5)).cheer is None
    assert felt_after("throw,declare H", (1, 2, 3, 4, 5)).cheer == "Hooligan!"


def test_quick_play_is_offered_every_move_but_the_first_that_is_no_choice(club, visit):
    ann = club.player()
    game, phone = club.enter(club.table(), ann), visit(ann)
    assert not follows(phone.get(f"/games/{game}"))
    club.move(game)
    while moves := club.play_of(game).legal_moves:
        assert follows(phone.get(f"/games/{game}")) == (len(moves) == 1)
        assert not follows(visit(club.banker).get(f"/games/{game}"))
        club.move(game)
    assert not follows(phone.get(f"/games/{game}"))


def test_every_missed_frame_is_named_and_quick_play_waits(club, visit):
    ann = club.player()
    game, phone = club.enter(club.table(turn_seconds=60), ann), visit(ann)
    for named in ("frame 1.", "frames 1 and 2."):
        wait(club, 60)
        page = phone.get(f"/games/{game}")
        assert f"The computer played your {named}" in page.text and not follows(page)


@pytest.mark.parametrize(
    ("odds", "cheer", "sound"),
    [
        (PAYS + '"0-39" = "evens"\n"40+" = "25 to 1"', "Top prize!", "fanfare"),
        (PAYS + '"0+" = "3 to 1"', "Big win!", "fanfare"),
        (ALWAYS_TRIPLES, None, "win"),
        (PAYS + '"0+" = "1 for 1"', None, None),
        ("approve_over = 1\n" + PAYS + '"0+" = "1 for 1"', None, None),
    ],
)
def test_a_win_is_celebrated_by_its_size_and_a_fee_back_is_not(club, visit, odds, cheer, sound):
    ann = club.player()
    game = club.play(club.table(odds), ann)
    page = visit(ann).get(f"/games/{game.id}")
    cheers = [each for each in ("Top prize!", "Big win!") if each in page.text]
    assert cheers == ([cheer] if cheer else [])
    assert page.document.all("h1")[0]["data-sound"] == sound
    assert ("You get 10 chips back." in page.text) == (sound is None)
    assert "Better choices" not in page.text


def test_nothing_is_cheered_where_the_lowest_total_wins():
    made = felt_after("throw,declare H", (1, 2, 3, 4, 5))
    assert made.cheer and DiceView(made.play, aims_high=False).cheer is None
