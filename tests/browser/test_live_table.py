import re

from playwright.sync_api import expect

from bank.rules import Pace
from tests.games.company import assert_sound, frames, gather, in_order, play_a_frame, to_move
from tests.support.browsing import follow, press, scrolls, sign_in, tap
from tests.support.club import POT

YOUR_TURN = re.compile("Your turn")
# Only the long buzz that calls a player. Anybody's five or H is cheered with short ones.
COUNT_BUZZES = "window.buzzes = 0; navigator.vibrate = ([first]) => window.buzzes += first > 100"
SCROLL_DOWN = "scrollTo(0, 200); scrollY"
PROJECTOR = {"width": 1280, "height": 720}


def test_three_phones_play_a_pot_with_one_going_offline_and_one_unable_to_stream(device, hall):
    club, server = hall
    club.table(POT, seats=3)
    pages, blocked = {}, []
    for name in ("Ann", "Bob", "Cy"):
        player, page = club.player(name), device(server.address)
        page.add_init_script(COUNT_BUZZES)
        if name == "Cy":
            page.route("**/events/*", lambda route: (blocked.append(route), route.abort()))
        pages[player] = sign_in(page, name)
        press(page, re.compile("Play here|Join them"))
        press(page, "Pay 10 and play")
        page.wait_for_selector("#gathering, #seat")
        page.evaluate("window.neverReloaded = true")
        assert name == "Cy" or page.evaluate(SCROLL_DOWN) > 0
    game = int(page.url.rpartition("/")[2])
    for page in pages.values():
        expect(page.locator("#seat")).to_contain_text("goes first")
        assert page.evaluate("scrollY") == 0

    def play_a_turn(watching=()):
        (mover,) = to_move(club, game)
        expect(pages[mover]).to_have_title(YOUR_TURN)
        for other in set(watching) - {mover}:
            expect(pages[other].locator("#seat")).to_contain_text(f"{mover.name}'s turn")
            expect(pages[other]).not_to_have_title(YOUR_TURN)
        while to_move(club, game) == [mover]:
            tap(pages[mover])

    for _ in pages:
        play_a_turn(watching=pages)

    sleeper = next(each for each in in_order(club, game) if each.name != "Cy")
    while to_move(club, game) != [sleeper]:
        play_a_turn()
    play_a_turn()
    phone = pages[sleeper]
    phone.context.set_offline(True)
    expect(phone.locator("#offline")).to_be_visible()
    play_a_turn()
    play_a_turn()
    assert "Your turn" not in phone.title()
    buzzes = phone.evaluate("buzzes")
    assert phone.evaluate(SCROLL_DOWN) > 0
    phone.context.set_offline(False)
    expect(phone).to_have_title(YOUR_TURN)
    expect(phone.locator("#offline")).to_be_hidden()
    assert phone.evaluate("buzzes") == buzzes + 1
    assert phone.evaluate("scrollY") == 0

    while min(frames(club, game)) < 4:
        play_a_turn()
    # Polling waits up to two seconds at each turn, so only the streaming phones play on by hand.
    polling = next(page for player, page in pages.items() if player.name == "Cy")
    polling.get_by_text("Menu").click()
    follow(polling, "Finish for me")
    press(polling, "Yes, finish for me")
    expect(polling.get_by_role("button", name="Take over")).to_be_in_viewport(ratio=1)
    expect(polling.get_by_text("The computer is playing for you")).to_be_in_viewport(ratio=1)
    while to_move(club, game):
        play_a_turn()

    for player, page in pages.items():
        seat = club.game(game).seat_of(player.id)
        expect(page.locator("#result h1")).to_contain_text(f"Total {seat.total}.")
        expect(page.locator("#balance")).to_contain_text(str(90 + seat.payout))
        assert page is polling or page.evaluate("window.neverReloaded")
    assert blocked
    assert_sound(club)

    called_from_a_form(club, sleeper, phone)
    fee_set_meanwhile(club, sleeper, phone)
    crowds_fit_the_projector(club, phone)


def called_from_a_form(club, player, page):
    table = club.table(POT, seats=2, turn_seconds=600)
    game = club.enter(table, player)
    page.goto("/chips/limit")
    page.get_by_role("textbox").fill("70")
    club.enter(table, club.player("Di"))
    if to_move(club, game) == [player]:
        # Or this first call could arrive late, and be taken for the one that is counted.
        expect(page).to_have_title(YOUR_TURN)
        play_a_frame(club, game)
    expect(page).not_to_have_title(YOUR_TURN)
    buzzes = page.evaluate("buzzes")
    play_a_frame(club, game)
    expect(page).to_have_title(YOUR_TURN)
    assert page.evaluate("buzzes") == buzzes + 1
    expect(page.get_by_role("textbox")).to_have_value("70")
    follow(page, "Back to it")
    page.wait_for_selector("form.play button")


def fee_set_meanwhile(club, player, page):
    table = club.table(POT, seats=3)
    page.goto(f"/games/{club.offer(table, player)}")
    club.enter(table, club.player("Ed"), 50)
    press(page, "Change my fee to 50")
    press(page, "Pay 50 and play")
    page.wait_for_selector("#gathering")


def crowds_fit_the_projector(club, page):
    page.set_viewport_size(PROJECTOR)
    playing = 2
    for crowd in (4, 10, 20, 100):
        table = club.table(seats=crowd - playing, pace=Pace.TOGETHER, turn_seconds=600)
        for number in range(playing, crowd):
            club.enter(table, club.player(f"Bartholomew Fitzgerald the {number}th"))
        playing = crowd
        page.goto("/board")
        expect(page.locator(".sheets tbody tr")).to_have_count(min(crowd, 20))
        expect(page.locator(".sheets tbody tr").last).to_be_in_viewport(ratio=0.9)
        assert not scrolls(page)


def test_a_waiting_phone_is_sent_the_dice_and_an_onlookers_button_still_works(device, hall):
    club, server = hall
    game, _ = gather(club, count=3)
    waiter = in_order(club, game)[2]
    waiting, onlooker = (
        sign_in(device(server.address), each.name) for each in (waiter, club.player("Onlooker"))
    )
    fetched = []
    for page in (waiting, onlooker):
        with page.expect_response("**/events/game-*"):
            page.goto(f"/games/{game}")
    # By the time that both have shown one frame, the bank knows of both streams.
    play_a_frame(club, game)
    for page in (waiting, onlooker):
        expect(page.locator("#seat")).to_contain_text(f"{in_order(club, game)[1].name}'s turn")
        page.on("request", lambda request: fetched.append(request.url))
    club.move(game)
    for page in (waiting, onlooker):
        expect(page.locator("#seat .whose")).to_have_count(0)
    expect(waiting.locator(".sheets .mine")).to_contain_text(waiter.name)
    assert not [url for url in fetched if f"/games/{game}" in url]
    press(onlooker, "Next game")
    expect(onlooker.locator("[data-fee-form]")).to_be_visible()
