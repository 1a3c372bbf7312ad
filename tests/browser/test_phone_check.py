"""A player's phone checks their games and their receipt without being asked."""

import json
from datetime import UTC, datetime
from pathlib import Path

from playwright.sync_api import expect

from bank.backups.create import back_up
from bank.store.engine import sqlite_url
from tests.support.backups import restore
from tests.support.browsing import follow, press, sign_in
from tests.support.club import ALWAYS_HELD, ALWAYS_TRIPLES
from tests.support.server import Server

ALL_CHECKED = "This phone checked every die and the payout."
NO_STORAGE = """Object.defineProperty(window, "localStorage", { value: {
    getItem: () => null, setItem() { throw new DOMException("Full", "QuotaExceededError"); } } })"""


def pay(page, club, table, player, before=""):
    game = club.offer(table, player)
    page.goto(f"/games/{game}")
    page.evaluate(before)
    press(page, "Pay 10 and play")
    page.wait_for_selector("#seat")
    page.wait_for_load_state()
    return game


def saved(page, name):
    with page.expect_download() as download:
        press(page, name)
    return json.loads(Path(download.value.path()).read_text("utf-8"))


def edit(club, statement):
    def change(session):
        run = session.connection().exec_driver_sql
        for (name,) in run("SELECT name FROM sqlite_master WHERE type = 'trigger'").all():
            run(f"DROP TRIGGER {name}")
        assert run(statement).rowcount

    club.do(change)


def test_a_phone_claims_what_it_checked_and_warns_of_each_edit(device, hall):
    club, server = hall
    ann, table = club.player("Ann"), club.table(ALWAYS_TRIPLES)
    page = sign_in(device(server.address), "Ann")
    line, warning = page.locator("#phone-check"), page.locator("#phone-warning")
    game = pay(page, club, table, ann, 'document.querySelector("[name=seed]").value = " Zoë 🎲 "')
    club.finish(game)
    expect(line).to_have_text(ALL_CHECKED)

    page.goto(f"/games/{club.play(club.table(ALWAYS_HELD, 'Held'), ann).id}")
    expect(line).to_contain_text("did not see the game begin")
    expect(warning).to_be_hidden()

    edit(club, f"UPDATE seats SET payout = 40 WHERE game_id = {game}")
    page.goto(f"/games/{game}")
    expect(warning).to_contain_text("The page showed a payout of 40, but the record says 30.")
    press(page, "Close")
    edit(club, """UPDATE records SET body = replace(body, '"payout":30', '"payout":40')""")
    page.reload()
    expect(warning).to_contain_text("The record's dice, scores or payouts are wrong.")
    expect(warning.locator("[lang=en]")).to_contain_text("payout should be 30, but is 40")
    findings = saved(page, "Save the evidence")["findings"]
    assert "The record is not the one that the books name." in findings
    assert "The books pay you 30, but the record says 40." in findings


def test_a_seal_changed_after_it_was_shown_is_caught_on_a_later_visit(device, hall):
    club, server = hall
    ann, table = club.player("Ann"), club.table(ALWAYS_TRIPLES)
    page = sign_in(device(server.address), "Ann")
    game = club.offer(table, ann)
    page.goto(f"/games/{game}")
    edit(club, "UPDATE games SET server_seed = zeroblob(32)")
    press(page, "Pay 10 and play")
    page.wait_for_selector("#seat")
    page.wait_for_load_state()
    page.goto("about:blank")
    club.finish(game)
    page.goto("/lobby")
    expect(page.locator("#phone-warning")).to_contain_text(
        "seal is not the one that this phone saw"
    )

    page.context.clear_cookies()
    sign_in(page, club.player("Bob").name).wait_for_load_state()
    expect(page.locator("#phone-warning")).to_be_hidden()


def test_a_phone_that_can_store_nothing_still_checks(device, hall):
    club, server = hall
    ann, page = club.player("Ann"), device(server.address)
    page.add_init_script(NO_STORAGE)
    club.finish(pay(sign_in(page, "Ann"), club, club.table(), ann))
    expect(page.locator("#phone-check")).to_contain_text("did not see the game begin")


def test_a_phone_vouches_only_for_the_time_since_its_first_receipt(device, hall):
    club, server = hall
    ann, table = club.player("Ann"), club.table()
    club.play(table, ann)
    page = device(server.address)
    page.route("**/renewal.json*", lambda route: route.abort())
    sign_in(page, "Ann").goto("/receipt")
    line = page.locator("#receipts-since")
    expect(line).to_contain_text("has no earlier receipt")

    page.unroute("**/renewal.json*")
    page.reload()
    page.wait_for_function("() => memory.read().receipt")
    first = page.evaluate("memory.read()")
    club.play(table, ann)
    page.reload()
    page.wait_for_function("n => memory.read().receipt.number > n", arg=first["receipt"]["number"])
    assert page.evaluate("memory.read().heldSince") == first["heldSince"]
    year = datetime.fromtimestamp(first["heldSince"] / 1000, UTC).astimezone().year
    expect(line).to_contain_text(str(year))


def test_a_receipt_outlives_a_restore(device, hall, tmp_path):
    club, server = hall
    ann, table = club.player("Ann"), club.table(ALWAYS_TRIPLES)
    back_up(club.store, tmp_path / "backup.db")
    page = sign_in(device(server.address), "Ann")
    game = pay(page, club, table, ann)
    club.finish(game)
    expect(page.locator("#phone-check")).to_have_text(ALL_CHECKED)
    receipt = page.request.get(f"/games/{game}/receipt.json").json()
    page.goto("about:blank")
    server.kill()

    url = sqlite_url(tmp_path / "restored")
    assert restore(tmp_path / "backup.db", url, datetime.now(UTC)).is_sound
    with Server(url, port=server.port):
        warning = sign_in(page, "Ann").locator("#phone-warning")
        expect(warning).to_contain_text(f"no longer hold your entry {receipt['number']}")
        expect(warning).to_contain_text("restored from a backup")
        follow(page, "Show the treasurer")
        assert saved(page, "Save the receipt") == receipt
        code = page.locator("#kept-receipts img").get_attribute("src")
        assert code.endswith("={number}:{hash}:{signature}".format(**receipt))
        assert page.request.get(code).ok
        page.goto("about:blank")
