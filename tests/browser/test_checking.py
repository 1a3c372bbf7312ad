import json
from pathlib import Path

from playwright.sync_api import expect

from bank.accounts import Role
from bank.store.models import Balance
from tests.support.browsing import DESKTOP, follow, press, sign_in
from tests.support.club import BEAT_THE_BANK

DICE = json.loads((Path(__file__).parent.parent / "cases/dice.json").read_text("utf-8"))["cases"]


def test_the_saved_checker_recomputes_dice_offline(device, hall, tmp_path):
    club, server = hall
    table = club.table(BEAT_THE_BANK, seats=2)
    club.enter(table, club.player("Ann"), seed="</script> Zoë 🎲" * 4)
    game = club.finish(club.enter(table, club.player("Bob"))).id
    page = sign_in(device(server.address), "Ann")
    page.goto(f"/games/{game}")
    follow(page, "Replay")
    expect(page.locator("main")).to_contain_text("every die agrees")
    record = page.request.get(f"/games/{game}/record.json").json()
    receipt = page.request.get(f"/games/{game}/receipt.json").text()
    expect(page.locator(".replayed")).to_have_count(len(record["throws"]))
    with page.expect_download() as saved:
        follow(page, "Save the checker")
    saved.value.save_as(tmp_path / "check.html")

    page.context.set_offline(True)
    page.goto((tmp_path / "check.html").as_uri())
    verdict = page.locator("#verdict")
    expect(verdict).to_contain_text(f"all {len(record['throws'])} throws agree")

    def choose(text):
        file = {"name": "record.json", "mimeType": "application/json", "buffer": text.encode()}
        page.locator("#file").set_input_files(file)

    for number, case in enumerate(DICE):
        seats = [{"seat": seat, "seed": seed} for seat, seed in enumerate(case["seeds"], 1)]
        choose(json.dumps(case | {"game": 100 + number, "seats": seats, "throws": [case]}))
        expect(verdict).to_contain_text(f"Game {100 + number} checks out")
    record["throws"][3]["dice"][0] = record["throws"][3]["dice"][0] % 6 + 1
    choose(json.dumps(record))
    expect(verdict).to_contain_text("does NOT check out: 1 of")
    choose(json.dumps(record)[:200])
    expect(verdict).to_contain_text("cut short")
    choose(receipt)
    expect(verdict).to_contain_text("That is a receipt")


def test_the_auditor_runs_the_check_from_the_page(device, hall):
    club, server = hall
    club.play(club.table(), club.player())
    club.person("Treasurer", Role.AUDITOR)
    page = sign_in(device(server.address, DESKTOP), "Treasurer")
    press(page, "Run the check")
    expect(page.locator("#check")).to_contain_text("The books are sound", timeout=60_000)
    club.do(lambda session: session.merge(Balance(account="house", chips=7)))
    press(page, "Run the check")
    expect(page.locator("#check")).to_contain_text("stored balance of house", timeout=60_000)
