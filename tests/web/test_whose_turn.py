"""What a game's page and the lobby say about who is to move."""

from bank.games.playing import set_autopilot
from bank.rules import Pace
from tests.games.company import gather, in_order, play_a_frame, wait
from tests.support.club import BEAT_THE_BANK


def part(page, name):
    (found,) = [each for each in page.document.all() if name in (each["class"] or "").split()]
    return found


def is_called(page):
    return "Your turn" in page.document.one("title").text


def topic(page):
    return page.document.one("main")["data-stream"].removeprefix("/events/")


def test_start_and_leave_come_before_the_names(club, visit):
    game, (ann, _) = gather(club, seats=3)
    text = visit(ann).get(f"/games/{game}").text
    assert text.index("Start now") < text.index("Leave") < text.index("Bob")


def test_a_game_played_all_at_once_calls_its_players_once(club, visit):
    game, (ann, _) = gather(club, BEAT_THE_BANK, pace=Pace.TOGETHER)
    phone = visit(ann)
    assert is_called(phone.get(f"/games/{game}"))
    (call,) = {page.document.one(id="seat")["data-turn"] for page in phone.play_to_the_end()[:-1]}
    assert call and not is_called(phone.page)


def test_every_page_calls_a_seated_player_and_only_they_follow_the_moves(club, visit):
    game, _ = gather(club)
    _, second = in_order(club, game)
    phone, bystander = visit(second), visit(club.player("Cy"))
    pages = ("/lobby", "/rules", "/statement", "/chips/limit", "/nowhere")
    assert not any(is_called(phone.get(path)) for path in pages)
    followed = [(each, f"/version/{topic(each.get('/rules'))}") for each in (phone, bystander)]
    before = [each.get(poll).html for each, poll in followed]
    play_a_frame(club, game)
    after = [each.get(poll).html for each, poll in followed]
    assert (before[0] != after[0], before[1] == after[1]) == (True, True)
    for path in pages:
        assert is_called(phone.get(path)) and "It is your turn" in phone.page.text
    assert not is_called(bystander.get("/lobby"))


def test_between_turns_the_sheet_is_the_movers_and_the_dice_are_named(club, visit):
    game, _ = gather(club, count=3)
    first, second, third = in_order(club, game)
    play_a_frame(club, game)
    thrown = club.play_of(game, first).finished[-1]
    for viewer, whose in ((first, "Your"), (second, f"{first.name}'s"), (third, f"{first.name}'s")):
        page = visit(viewer).get(f"/games/{game}")
        assert part(page, "whose").text == f"{whose} last throw"
        aside = [int(each["aria-label"]) for each in part(page, "aside").all("svg")]
        assert aside == [face for throw in thrown.throws for face in throw.kept]
        label = "" if viewer == second else f"{second.name}: "
        assert part(page, "progress").text.startswith(f"{label}Frame 1 of 7")
        assert "scored" not in part(page, "sheet").text


def test_taking_over_is_beside_the_dice_and_is_not_called_a_timeout(club, visit):
    game, _ = gather(club)
    phone = visit(in_order(club, game)[0])
    menu = part(phone.get(f"/games/{game}"), "drawer").text
    assert menu.index("Scoreboard") < menu.index("Finish for me")
    stamp = phone.have_finished(f"/games/{game}").document.one(id="seat")
    assert "The computer is playing for you" in stamp.text and "Take over" in stamp.text
    assert "Finish for me" not in phone.page.html
    after = phone.press("Take over").document.one(id="seat")
    assert after["data-live"] != stamp["data-live"]
    assert "The computer played your frame 1" in after.text and "Time ran out" not in after.text


def test_a_timeout_is_told_to_its_player_until_they_move(club, visit):
    game, _ = gather(club)
    first, second = in_order(club, game)
    late, other = visit(first), visit(second)
    wait(club, 60)
    assert "Time ran out" not in other.get(f"/games/{game}").text
    club.do(set_autopilot, game, second.id, True, second, club.now)
    assert "Time ran out. The computer played your frame 1" in late.get(f"/games/{game}").text
    assert "Time ran out" not in late.press("Throw").text
