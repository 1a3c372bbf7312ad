"""Quick play, sound, and a felt that fits."""

from playwright.sync_api import expect

from bank.games.playing import make_move
from bank.rules import parse_move
from tests.support.browsing import SMALL_PHONE, press, sign_in, tap
from tests.support.club import SATURDAY

CHOICE = "form.play button:not([data-follows]), #result"
HURRY = "const later = setTimeout; setTimeout = (act, ms) => later(act, ms < 2500 ? ms / 10 : ms)"
COUNT_SOUNDS = """window.struck = 0;
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (at) { struck++; start.call(this, at); };
AudioContext = class extends AudioContext { constructor() { super(); window.audio = this; } }"""


def test_quick_play_leaves_only_the_choices_and_outlasts_being_offline(device, hall):
    club, server = hall
    game = club.enter(club.table(), club.player("Ann"))
    page = sign_in(device(server.address), "Ann")
    page.add_init_script(HURRY)
    page.goto(f"/games/{game}")
    press(page, "Quick play")
    page.reload()
    expect(page.get_by_role("button", name="Quick play")).to_have_attribute("aria-pressed", "true")
    tap(page)

    lost = []

    def lose_the_first_throw(route):
        if "move=throw" in route.request.post_data and not lost:
            lost.append(route.request)
            route.abort()
        else:
            route.continue_()

    page.route("**/moves", lose_the_first_throw)
    taps = 1
    while page.wait_for_selector(CHOICE).get_attribute("id") != "result":
        assert len(club.play_of(game).legal_moves) > 1
        tap(page)
        taps += 1
    assert lost and 8 <= taps <= 10
    assert club.game(game).is_over


def test_dice_rattle_until_they_are_muted(device, hall):
    page = device(hall[1].address)
    page.add_init_script(COUNT_SOUNDS)
    page.goto("/practice?dice=1&moves=throw")
    tap(page)
    page.wait_for_function("() => window.audio?.state === 'running'")
    tap(page)
    page.wait_for_function("() => struck > 0")
    press(page, "Sound")
    page.reload()
    tap(page)
    tap(page)
    assert page.evaluate("struck") == 0


def test_the_dice_are_clear_of_the_open_hint_and_the_bar_either_way_up(device, hall):
    page = device(hall[1].address)
    for size in (SMALL_PHONE, {"width": 568, "height": 320}):
        page.set_viewport_size(size)
        page.goto("/practice?dice=1&moves=throw,declare H")
        page.get_by_text("Hint").click()
        hint, die, felt, action = (
            page.locator(part).first.bounding_box()
            for part in (".hint", ".loose .die", ".felt", ".action")
        )
        assert hint["y"] + hint["height"] <= die["y"]
        assert die["y"] + die["height"] <= felt["y"] + felt["height"] <= size["height"]
        assert action["y"] + action["height"] <= size["height"]


def test_three_dice_that_no_straight_holds_cannot_be_ticked_together(device, hall):
    club, server = hall
    ann = club.player("Ann", 1000)
    table = club.table(SATURDAY + '[rules]\nextra_straights = ["1-3-4-5-6"]\n')
    for _ in range(20):
        game = club.enter(table, ann)
        for step, move in enumerate(["throw", "declare H"]):
            club.do(make_move, game, step, parse_move(move), ann, club.now)
        if {1, 2, 6} <= set(club.play_of(game).frame.throws[-1].dice):
            break
    page = sign_in(device(server.address), "Ann")
    page.goto(f"/games/{game}")
    for box in page.locator("[name=die]:enabled").all():
        box.uncheck()
    for face in "126":
        page.get_by_label(f"Keep the {face}").first.check()
    ticked = {box.input_value() for box in page.locator("[name=die]:checked").all()}
    assert ticked in ({"1", "6"}, {"2", "6"})
    tap(page)
    assert set(map(int, ticked)) <= set(club.play_of(game).frame.throws[0].kept)
