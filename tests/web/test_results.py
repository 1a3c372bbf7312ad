"""What a player is told of their prize, and of how the game ended."""

from collections import Counter

from bank.games.holds import decline, release
from bank.games.playing import set_autopilot
from bank.odds import read_odds
from bank.rules import Dice, Pace, Play, parse_move
from bank.web.views.dice import DiceView, bonuses, prizes
from tests.games.company import gather, in_order, play_a_frame, seat
from tests.support.club import ALWAYS_HELD, BEAT_THE_BANK, SATURDAY

BONUSES = f'{SATURDAY}[bonus]\nhooligan = "50%"\nfive = "20%"\n'


def last_dice(page):
    throws = [each for each in page.document.all("div") if "last-throw" in (each["class"] or "")]
    return [Counter(map(int, each.one(role="img")["aria-label"].split(", "))) for each in throws]


def final_hand(play):
    *earlier, last = play.finished[-1].throws
    return Counter([*(face for throw in earlier for face in throw.kept), *last.dice])


def test_the_prize_counts_bonuses_even_from_the_frame_in_hand():
    odds, dice = read_odds(BONUSES), {1: (1, 2, 3, 4, 5), 2: (4, 4, 4, 4, 4)}
    moves = map(parse_move, ["throw", "declare H", "throw", "declare 4"])
    felt = DiceView(Play.replay(odds.rules, moves, lambda frame, *_: Dice(dice[frame])))
    assert prizes(odds, 10, felt) == ((40, 7, False), (75, 27, False))
    assert [each.earned_by for each in bonuses(odds, felt.sheet_so_far)] == [
        "a straight",
        "five 4s",
    ]


def test_the_prize_line_and_the_result_name_a_bonus(club, visit):
    table, ann = club.table(BONUSES), club.player(chips=1000)
    while True:
        game = club.enter(table, ann)
        for _ in range(6):
            play_a_frame(club, game)
        if club.play_of(game, ann).sheet.made_hooligan:
            break
        club.finish(game)
    phone = visit(ann)
    assert "With its bonus" in phone.get(f"/games/{game}").text
    club.finish(game)
    assert "for a straight (50% of the fee)" in phone.get(f"/games/{game}").text


def test_my_last_dice_are_drawn_above_the_banks_sheet(club, visit):
    ann = club.player()
    game = club.play(club.table(BEAT_THE_BANK), ann)
    assert last_dice(visit(ann).get(f"/games/{game.id}")) == [final_hand(club.play_of(game.id))]


def test_everyone_sees_the_throw_that_ended_a_pot(club, visit):
    game, _ = gather(club)
    club.finish(game)
    first, last = in_order(club, game)
    hands = [final_hand(club.play_of(game, each)) for each in (first, last)]
    assert last_dice(visit(first).get(f"/games/{game}")) == hands
    for viewer in (last, club.banker):
        assert last_dice(visit(viewer).get(f"/games/{game}")) == hands[1:]


def test_in_a_crowd_my_own_sheet_place_and_throws_come_first(club, visit):
    table = club.table(seats=12, pace=Pace.TOGETHER)
    players = [club.player(f"Player {letter}") for letter in "ABCDEFGHIJKL"]
    (game,) = {club.enter(table, player) for player in players}
    for player in players:
        club.do(set_autopilot, game, player.id, True, player, club.now)
    worst = min(players, key=lambda player: seat(club, game, player).total)
    phone = visit(worst)
    page = phone.get(f"/games/{game}")
    assert page.document.all("tbody")[0].all("th")[0].text == f"12. {worst.name}"
    assert "You came 12th of 12" in page.text
    assert page.text.index("Offer a rematch") < page.text.index(worst.name)

    def replayed(query=""):
        headings = phone.get(f"/games/{game}/replay{query}").document.all("h3")
        return {each.text.partition(" scored")[0] for each in headings}

    assert replayed() == replayed("?seat=99") == {worst.name}
    assert replayed("?seat=2") == {"Player B"}
    assert replayed("?seat=all") == {player.name for player in players}


def test_a_held_win_shows_in_the_lobby_and_is_not_counted_as_lost(club, visit):
    ann = club.player()
    game, phone = club.play(club.table(ALWAYS_HELD), ann).id, visit(ann)
    for path in ("/lobby", "/chips"):
        assert "Your win of 30 chips" in phone.get(path).text
    assert "waiting for the banker30 Ahead by 20" in phone.page.text
    assert "Your win" not in visit(club.player("Bob")).get("/lobby").text
    club.do(release, game, club.banker, club.now)
    assert "Ahead by 20" in phone.get("/chips").text and "Your win" not in phone.page.text


def test_a_declined_win_is_shown_as_the_fee_that_came_back(club, visit):
    ann = club.player()
    game = club.play(club.table(ALWAYS_HELD), ann).id
    club.do(decline, game, ann.id, "No", club.banker, club.now)
    sheets = visit(ann).get(f"/games/{game}").document.all("tbody")[0]
    assert sheets.all("td")[-1].text == "10fee back"


def test_the_coach_and_the_caption_fit_the_dice(visit):
    guest = visit()
    first_throws = [guest.get(f"/practice?dice={dice}&moves=throw").text for dice in range(20)]
    passes = [text for text in first_throws if "Try Pass" in text]
    assert passes and all("these dice are poor" in text for text in passes)
    assert ", or tap a die" in guest.get("/practice?dice=1&moves=throw,declare H").text


def test_someone_who_only_threw_is_not_praised_for_the_services_choices(club, visit):
    ann = club.player()
    game = club.enter(club.table(), ann)
    club.move(game)
    club.do(set_autopilot, game, ann.id, True, ann, club.now)
    shown = visit(ann).get(f"/games/{game}").text
    assert "Played by the computer" in shown and "Every choice you made" not in shown
