"""What a screen reader is told, and the keys that save its user from tabbing."""

import re

from playwright.sync_api import expect

from tests.games.company import gather, in_order
from tests.support.browsing import SMALL_PHONE, press, scrolls, sign_in


def test_the_lobby_has_a_heading_and_a_named_button_for_each_table(device, hall):
    club, server = hall
    club.player()
    for name in ("Window", "Bar"):
        club.table(name=name)
    page = sign_in(device(server.address), "Ann")
    for name in ("Window", "Bar"):
        expect(page.get_by_role("heading", name=name, level=2)).to_be_visible()
        expect(page.get_by_role("button", name=f"Play here: {name}")).to_be_visible()


def test_my_clock_warns_me_alone_and_the_desk_gives_me_more_time(device, hall):
    club, server = hall
    game, _ = gather(club, turn_seconds=600)
    first, second = in_order(club, game)
    phones = [device(server.address) for _ in range(2)]
    for phone, player in zip(phones, (first, second), strict=True):
        phone.clock.install()
        sign_in(phone, player.name).goto(f"/games/{game}")
    mover, onlooker = phones
    club.move(game)
    expect(mover.locator("#announcer")).to_contain_text("Pick what to collect")
    expect(onlooker.locator("#announcer")).to_contain_text("Choosing what to collect. Total 0.")
    expect(mover.locator("#clock-warning")).to_be_empty()
    for phone in phones:
        phone.evaluate("document.querySelector('[role=timer]').endsAt = Date.now() + 9000")
        expect(phone.get_by_role("timer")).to_have_class("urgent")
    expect(mover.locator("#clock-warning[aria-live]")).to_have_text("Your time is nearly up.")
    expect(onlooker.locator("#clock-warning")).to_be_empty()

    desk = sign_in(device(server.address), "Banker")
    desk.goto(f"/games/{game}")
    press(desk, f"Give more time: {first.name}")
    expect(desk.get_by_role("button", name=f"usual time: {first.name}")).to_be_visible()
    expect(mover.get_by_role("timer")).to_have_text(re.compile(r"1,[78]\d\d s"))
    expect(mover.locator("#clock-warning")).to_be_empty()


def test_keys_declare_and_pass_but_not_in_a_field_or_with_a_modifier(device, hall):
    page = device(hall[1].address)

    def thrown():
        page.goto("/practice?dice=1&moves=throw")
        page.get_by_role("button", name="Declare 6").click(trial=True)

    thrown()
    page.evaluate("addEventListener('submit', () => { window.isSent = true })")
    for keys in ("Control+6", "Alt+6", "Meta+6", "Shift+H", "7"):
        page.keyboard.press(keys)
    page.evaluate("document.body.appendChild(document.createElement('input')).focus()")
    page.keyboard.type("6hp")
    expect(page.locator("body > input")).to_have_value("6hp")
    assert not page.evaluate("window.isSent")

    for key in "123456hp":
        thrown()
        page.keyboard.press(key)
        page.wait_for_url(re.compile("pass" if key == "p" else f"declare.+{key.upper()}"))


def test_the_keep_button_says_which_dice_and_each_checkbox_reads_once(device, hall):
    page = device(hall[1].address, SMALL_PHONE)
    page.goto("/practice?dice=1&moves=throw,declare H")
    boxes = page.locator(".keeper :checked").all()
    faces = sorted(box.get_attribute("value") for box in boxes)
    keep = page.locator("button.action")
    expect(keep).to_have_text(f"Keep {', '.join(faces)} and throw")
    assert not scrolls(page)

    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")
    names = [node.get("name", {}).get("value") for node in tree["nodes"] if not node["ignored"]]
    shown = [box.get_attribute("value") for box in page.locator(".keeper input").all()]
    read = [name for name in names if name and re.fullmatch(r"keep.*the \d|keep", name, re.I)]
    assert sorted(read) == sorted(f"Keep the {face}" for face in shown)

    for face in faces:
        page.keyboard.press(face)
    expect(keep).to_have_text("Keep none and throw")
    page.keyboard.press(faces[0])
    expect(keep).to_have_text(f"Keep {faces[0]} and throw")
    keep.press("Enter")
    page.wait_for_url(re.compile(f"keep.+{faces[0]}"))
