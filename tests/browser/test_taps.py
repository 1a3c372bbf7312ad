"""A control acts only on what its user has had time to see."""

from playwright.sync_api import expect

from bank.cashier import queue
from bank.cashier.transfers import Method
from tests.faults.processes import eventually
from tests.support.books import entries_of
from tests.support.browsing import play_to_the_end, press, sign_in
from tests.support.club import ALWAYS_TRIPLES

# Taps in the very moment of the next refresh, however slow the machine.
TAP_ON_REFRESH = """(selector) => {
    const refreshed = new Promise((done) => document.addEventListener("swapped", done));
    window.tapped = refreshed.then(() => new Promise((done) => setTimeout(() => {
        const button = document.querySelector(selector);
        const click = new MouseEvent("click", { bubbles: true, cancelable: true });
        done([button.getAttribute("aria-disabled"), button.dispatchEvent(click)]);
    })));
}"""
OLD_IPHONE = """
    delete AbortSignal.timeout;
    Object.defineProperty(SubmitEvent.prototype, "submitter", { get: () => undefined });
"""


def test_the_queue_keeps_its_rows_and_a_changed_row_ignores_a_tap(device, hall):
    club, server = hall
    ann, bob = (club.player(name, chips=0) for name in ("Ann", "Bob"))
    for player in (ann, bob):
        club.do(queue.ask, True, 200, player, club.now)
    desk = sign_in(device(server.address), "Banker")
    desk.goto("/desk")
    rows = desk.locator("#requests li")
    places = [row.bounding_box() for row in rows.all()]

    desk.evaluate(TAP_ON_REFRESH, "#requests button")
    club.do(queue.ask, True, 20, ann, club.now)
    assert desk.evaluate("tapped") == ["true", False]
    expect(rows.first).to_contain_text("Ann")

    club.do(
        queue.confirm, club.read(queue.request_of, ann.id).id, Method.CASH, club.banker, club.now
    )
    expect(rows.first).to_have_text("Dealt with")
    assert [row.bounding_box() for row in rows.all()] == places
    assert (club.balance(ann), club.balance(bob)) == (20, 0)

    club.do(queue.ask, True, 5, club.player("Cy", chips=0), club.now)
    expect(rows).to_have_count(3)
    press(desk, "Cash")
    expect(desk.locator("#notices")).to_contain_text("Bob: 200 chips added")
    assert [row.bounding_box() for row in rows.all()][:2] == places


def test_a_tap_made_while_another_is_on_its_way_is_not_dropped(device, hall):
    club, server = hall
    players = [club.player(name, chips=0) for name in ("Ann", "Bob")]
    for player in players:
        club.do(queue.ask, True, 20, player, club.now)
    desk, held_up = sign_in(device(server.address), "Banker"), []
    desk.goto("/desk")
    desk.route("**/requests/1", lambda route: held_up.append(route))
    for button in desk.get_by_role("button", name="Cash").all():
        button.click()
    # Playwright hears of a request only while it is being asked something.
    eventually(lambda: desk.title() and held_up)
    held_up[0].continue_()
    expect(desk.locator("#notices .notice")).to_have_text(
        ["Ann: 20 chips added.", "Bob: 20 chips added."]
    )
    assert list(map(club.balance, players)) == [20, 20]


def test_throwing_is_instant_and_choosing_is_not(device, hall):
    page = device(hall[1].address)
    page.goto("/practice?dice=1")
    page.evaluate(TAP_ON_REFRESH, "button.point")
    press(page, "Throw")
    assert page.evaluate("tapped") == ["true", False]
    expect(page.locator("button.point").first).to_be_enabled()
    page.evaluate(TAP_ON_REFRESH, "button.action")
    press(page, "Declare 6")
    assert page.evaluate("tapped") == [None, True]


def test_an_old_iphone_pays_in_its_own_digits_and_plays(device, hall):
    club, server = hall
    club.table(ALWAYS_TRIPLES)
    ann, page = club.player("Ann"), device(server.address)
    page.add_init_script(OLD_IPHONE)
    press(sign_in(page, "Ann"), "Play here")
    page.get_by_label("Your fee").fill("\u06f5\u06f0")
    press(page, "Pay 50 and play")
    play_to_the_end(page)
    assert club.balance(ann) == 200


def test_a_browser_too_old_for_the_scripts_falls_back_to_plain_forms(device, hall):
    club, server = hall
    club.table()
    club.player("Ann")
    page = device(server.address)
    page.add_init_script("delete window.AbortController")
    press(sign_in(page, "Ann"), "Play here")
    press(page, "Pay 10 and play")
    with page.expect_navigation():
        press(page, "Throw")
    expect(page.locator("button.point").first).to_be_visible()
    assert len(entries_of(club.store, "fee")) == 1
