"""By keyboard, by ear, without motion, and for free."""

from playwright.sync_api import expect

from tests.games.company import to_move
from tests.support.books import checked_journal
from tests.support.browsing import (
    SMALL_PHONE,
    follow,
    play_to_the_end,
    press,
    scrolls,
    sign_in,
    tap,
)
from tests.support.club import POT

SEED = "felt"
WATCH_MOTION = "window.moved = 0; addEventListener('animationstart', () => window.moved++)"
TWO_PAINTS = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
# The second tap is made in advance, so that its time is 0 ms after the first on any machine.
TAP_TWICE = """(count) => new Promise((done) => {
    window.sent = 0;
    addEventListener("submit", () => window.sent++);
    const [first, second] = [1, count].map((detail) =>
        new MouseEvent("click", { detail, bubbles: true, cancelable: true }));
    const tap = (event) => document.querySelector("button.action").dispatchEvent(event);
    document.addEventListener("sent", () => done(tap(second)), { once: true });
    tap(first);
})"""


def tab_to(page, words):
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator(":is(button, summary):focus", has_text=words).count():
            return
    raise AssertionError(f"The Tab key never reached {words!r}.")


def test_a_whole_game_by_keyboard_is_announced_and_never_loses_focus(device, hall):
    club, server = hall
    ann, bob, table = (
        club.player("Ann"),
        club.player("Bob"),
        club.table(POT, seats=2, turn_seconds=600),
    )
    game = club.enter(table, bob)
    page = sign_in(device(server.address), "Ann")
    tab_to(page, "Join them")
    page.keyboard.press("Enter")
    page.wait_for_selector("[data-fee-form]")
    page.wait_for_load_state()
    tab_to(page, "Why the dice are fair")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type(SEED)
    page.keyboard.press("Enter")
    page.wait_for_selector("#seat")
    # Whoever throws last goes straight to the result, which must announce that throw too.
    assert to_move(club, game) == [bob]

    def wait_for_bob():
        while to_move(club, game) == [bob]:
            club.move(game)

    wait_for_bob()
    page.wait_for_selector("form.play button")
    tab_to(page, "Throw")
    heard = []
    while to_move(club, game):
        expect(page.locator("form.play :focus")).to_be_visible()
        if page.locator(".keeper :focus").count():
            page.keyboard.press("Space")
            tab_to(page, "and throw")
        expect(page.locator("form.play :focus")).to_be_enabled()
        form = page.query_selector("form.play")
        page.keyboard.press("Enter")
        form.wait_for_element_state("hidden")
        assert page.evaluate("document.activeElement !== document.body")
        heard.append(page.locator("#announcer[aria-live]").text_content())
        wait_for_bob()

    seat = club.game(game).seat_of(ann.id)
    expect(page.locator("#announcer")).to_contain_text(f"Total {seat.total}.")
    record = page.request.get(f"/games/{game}/record.json").json()
    throws = [each for each in record["throws"] if each["seat"] == seat.number and each["frame"]]
    assert len(throws) >= 14
    for each in throws:
        dice = ", ".join(map(str, each["dice"]))
        said = f"Throw {each['throw']} of frame {each['frame']}: {dice}."
        assert any(said in words for words in heard), said


def test_dice_tumble_only_for_those_who_allow_motion(device, hall):
    for setting, moves in (("reduce", False), ("no-preference", True)):
        page = device(hall[1].address, reduced_motion=setting)
        page.add_init_script(WATCH_MOTION)
        for path in ("/", "/practice"):
            page.goto(path)
            if path == "/practice":
                tap(page)
            page.evaluate(TWO_PAINTS)
            assert page.evaluate("moved > 0") == moves, (setting, path)
        # A phone may not count a run of taps, and then the tumbling dice must tell.
        double_tap_throws_once(page, counted=not moves)


def double_tap_throws_once(page, counted):
    page.goto("/practice?dice=1&moves=throw,declare 6")
    page.evaluate(TAP_TWICE, 2 if counted else 1)
    assert page.evaluate("sent") == 1
    page.locator("button.action").press("Enter")
    assert page.evaluate("sent") == 2


def test_practice_fits_a_small_phone_and_touches_no_chips(device, hall):
    club, server = hall
    club.player("Ann")
    before = checked_journal(club.store)
    page = sign_in(device(server.address, SMALL_PHONE), "Ann")
    follow(page, "Practise for free")

    def fits_the_phone():
        assert not scrolls(page)
        felt, caption = (page.locator(part).bounding_box() for part in (".felt", ".caption"))
        assert caption["y"] + caption["height"] <= felt["y"] + felt["height"]

    play_to_the_end(page, fits_the_phone)
    *scores, total = map(int, page.locator(".sheets td").all_inner_texts())
    assert (len(scores), sum(scores)) == (7, total)
    expect(page.locator("h1")).to_have_text(f"Total {total}.")
    assert checked_journal(club.store) == before

    for junk in ("<b>nonsense", "pass", "throw,throw", "throw," * 500):
        assert page.goto(f"/practice?dice=1&moves={junk}").ok
        expect(page.locator("#notices")).to_contain_text("is not a practice game")
        expect(page.get_by_role("button", name="Throw 5 dice")).to_be_visible()

    page.context.set_offline(True)
    press(page, "Throw 5 dice")
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_hidden()
    expect(page.locator("#notices .notice")).to_be_hidden()
