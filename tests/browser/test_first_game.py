import os
import re
import subprocess
import sys

from playwright.sync_api import expect

from bank.store.engine import sqlite_url
from tests.support.browsing import (
    DESKTOP,
    follow,
    play_to_the_end,
    press,
    scrolls,
    sign_in,
    sign_up,
)
from tests.support.club import ALWAYS_TRIPLES, PASSWORD
from tests.support.databases import environment_for
from tests.support.server import Server


def test_from_the_set_up_link_to_sound_books(device, tmp_path):
    url = sqlite_url(tmp_path)
    with Server(url) as server:
        link = re.search(r"/set-up/\w+", server.output)[0]
        banker = device(server.address, DESKTOP)
        banker.goto(link)
        banker.get_by_label("Name of the bank").fill("The Crown")
        banker.get_by_label("Your name").fill("Banker")
        banker.get_by_label("Password").fill(PASSWORD)
        banker.get_by_label("Bankroll").fill(" 10,000 ")
        press(banker, "Open the bank")
        follow(banker, "Choose odds")
        follow(banker, "Start from these")
        press(banker, "Publish")
        press(banker, "Open the table")
        expect(banker.locator("main")).to_contain_text("covers 4 players at once at a fee of 100")
        assert banker.goto(link).status == 404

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
        said = subprocess.check_output(audit, env=os.environ | environment_for(url), text=True)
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
