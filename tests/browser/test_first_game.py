import os
import subprocess
import sys

from playwright.sync_api import expect

from bank.store.settings import change_settings
from bank.tables.publishing import presets
from tests.support.browsing import (
    DESKTOP,
    follow,
    play_to_the_end,
    press,
    scrolls,
    sign_in,
    sign_up,
)
from tests.support.club import ALWAYS_TRIPLES
from tests.support.databases import environment_for


def test_from_signing_up_to_sound_books(device, hall):
    club, server = hall
    club.do(change_settings, chips="play", welcome_chips=100)
    club.table(presets()["saturday"].odds.to_toml())
    banker = sign_in(device(server.address, DESKTOP), club.banker.name)
    player = device(server.address)
    player.goto("/")
    follow(player, "sign up")
    sign_up(player, "Zoë")
    expect(player.locator("#balance")).to_contain_text("100")
    press(player, "Play here")
    expect(player.get_by_role("button", name="Pay 10 and play")).to_be_in_viewport(ratio=1)
    player.get_by_label("Your fee").fill("ten")
    press(player, "Pay and play")
    expect(player.get_by_role("alert")).to_contain_text("from 5 to 100")
    player.get_by_text("Why the dice are fair").click()
    seed_shown = player.locator("[data-seed]:visible code").inner_text()
    player.get_by_label("Your fee").fill("20")
    expect(player.get_by_role("row", name="105+")).to_contain_text("520")
    press(player, "Pay 20 and play")
    player.wait_for_selector("form.play")
    # Back leads to the page that answered the refused fee.
    assert player.go_back().request.method == "GET"
    player.wait_for_selector("form.play")
    player.evaluate("window.neverReloaded = true")

    def fits_the_phone():
        assert not scrolls(player)

    play_to_the_end(player, fits_the_phone)
    assert player.evaluate("window.neverReloaded")
    record = player.request.get(f"{player.url}/record.json").json()
    (seat,) = record["seats"]
    assert not seat.get("seed_by_server")
    assert seat["seed"] == seed_shown
    expect(player.locator("h1")).to_contain_text(f"Total {seat['total']}")
    expect(player.locator("#balance")).to_contain_text(str(80 + seat["payout"]))

    player.goto("/statement")
    expect(player.locator("main")).to_contain_text("Fee for game 1")
    banker.goto("/journal")
    expect(banker.locator("main")).to_contain_text("Game 1 settled")
    audit = [sys.executable, "-m", "bank.cli", "audit"]
    said = subprocess.check_output(
        audit, env=os.environ | environment_for(club.store.engine.url), text=True
    )
    assert "sound" in said


def test_a_game_can_be_played_without_javascript(device, hall):
    club, server = hall
    club.table(ALWAYS_TRIPLES)
    player = club.player("Ann")
    page = sign_in(device(server.address, java_script_enabled=False), "Ann")
    press(page, "Play here")
    page.get_by_label("Your fee").fill("7")
    press(page, "Show what my fee would pay")
    expect(page.get_by_role("row", name="0+")).to_contain_text("21")
    press(page, "Pay and play")
    while not page.wait_for_selector("form.play button, #result").get_attribute("id"):
        with page.expect_navigation():
            page.locator("form.play button").first.click()
    assert club.balance(player) == 114
    assert page.request.get(f"{page.url}/record.json").json()["seats"][0]["seed_by_server"]
