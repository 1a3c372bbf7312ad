"""The fee page keeps its figures true as a fee is typed, and as the jackpot grows."""

from playwright.sync_api import expect

from bank.games.entering import leave
from bank.odds import read_odds
from bank.odds.solver import best_return
from tests.support.browsing import press, sign_in
from tests.support.club import POT

ODDS = """
name = "Snowball"
kind = "pay-table"
max_prize = 300
fee = { min = 10, max = 200 }
pays = { "75-94" = "40 chips", "95+" = "7 to 1" }
jackpot = { total = "300+", start = 200, per_game = 2 }
"""
# As on an iPhone, sound starts only from a tap on this very page. Each note is counted.
STRICT_ABOUT_SOUND = """
let isTapped = false;
addEventListener("click", () => { isTapped = true; }, true);
window.notes = 0;
window.AudioContext = class extends AudioContext {
    get state() { return isTapped ? super.state : "suspended"; }
    resume() { return super.resume().then(() => this.dispatchEvent(new Event("statechange"))); }
};
window.OscillatorNode = class extends OscillatorNode {
    start(at) { notes += 1; super.start(at); }
};
"""


def test_figures_follow_the_fee_and_the_jackpot_without_moving_the_form(device, hall):
    club, server = hall
    table, ann, bob = club.table(ODDS), club.player("Ann", 500), club.player("Bob")
    phone, asked = sign_in(device(server.address), ann.name), []
    phone.on("request", lambda sent: "/return?" in sent.url and asked.append(sent.url))
    press(phone, "Play here")
    fee, prizes = phone.get_by_label("Your fee"), phone.locator(".terms b")
    expect(prizes).to_have_text(["80", "40"])
    place = phone.locator(".terms").bounding_box()

    fee.clear()
    fee.press_sequentially("125")
    expect(prizes).to_have_text(["300", "40"])
    back = f"At a fee of 125: {best_return(read_odds(ODDS), 125):.1%} back."
    expect(phone.locator(".at-fee")).to_have_text(back)
    assert len(asked) < len("125")

    club.play(table, bob)
    expect(phone.locator("#jackpot")).to_have_text("Jackpot 202")
    expect(fee).to_have_value("125")
    expect(fee).to_be_focused()
    assert phone.locator(".terms").bounding_box() == place


def test_only_the_player_changes_their_fee_to_that_of_the_pot(device, hall):
    club, server = hall
    table, ann, bob = club.table(POT, seats=3), club.player("Ann"), club.player("Bob")
    phone = sign_in(device(server.address), ann.name)
    press(phone, "Play here")
    fee, pay = phone.get_by_label("Your fee"), phone.get_by_role("button", name="and play")
    fee.fill("10")
    game = club.enter(table, bob, 100)
    expect(phone.get_by_role("button", name="Change my fee to 100")).to_be_visible()
    expect(fee).to_have_value("10")
    expect(pay).to_be_hidden()

    club.do(leave, game, bob.id, bob, club.now)
    expect(pay).to_have_text("Pay 10 and play")
    expect(fee).to_be_editable()

    club.enter(table, bob, 40)
    press(phone, "Change my fee to 40")
    expect(fee).to_have_value("40")
    assert club.balance(ann) == 100
    press(phone, "Pay 40 and play")
    expect(phone.locator("#gathering")).to_be_visible()
    assert club.balance(ann) == 60


def test_a_fee_that_is_already_set_is_paid_with_no_box_to_type_in(device, hall):
    club, server = hall
    table, ann = club.table(POT, seats=3), club.player("Ann")
    game = club.enter(table, club.player("Bob"), 40)
    phone = sign_in(device(server.address), ann.name)
    phone.goto(f"/games/{game}")
    expect(phone.get_by_role("textbox")).to_have_count(0)
    press(phone, "Pay 40 and play")
    expect(phone.locator("#gathering")).to_be_visible()
    assert club.balance(ann) == 60


def test_a_waiting_page_asks_for_the_tap_that_lets_the_first_turn_chime(device, hall):
    club, server = hall
    table, ann, bob = club.table(POT, seats=2), club.player("Ann"), club.player("Bob")
    phone = sign_in(device(server.address), ann.name)
    phone.add_init_script(STRICT_ABOUT_SOUND)
    game = club.enter(table, ann)
    phone.goto(f"/games/{game}")
    press(phone, "Tap for a chime")
    expect(phone.locator("[data-wake-sound]")).to_be_hidden()
    phone.wait_for_function("() => notes === 2")

    club.enter(table, bob)
    while club.next_move(game)[2].id != ann.id:
        club.move(game)
    phone.wait_for_function("() => notes >= 4")
    while club.next_move(game)[2].id == ann.id:
        club.move(game)
    phone.reload()
    expect(phone.get_by_role("button", name="Tap for a chime")).to_be_visible()
