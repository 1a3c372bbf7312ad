import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bank.accounts import Role
from bank.store.models import Balance
from tests.support.browsing import DESKTOP, follow, press, sign_in
from tests.support.club import BEAT_THE_BANK

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests/released/1.0.0"
JOURNAL, RECEIPT, RECORD = (
    (RELEASED / name).read_text("utf-8")
    for name in ("journal.jsonl", "receipt.json", "record.json")
)


@pytest.fixture
def checker(device):
    """As it opens from a copy of the repository."""
    page = device("file:", offline=True)
    page.goto((ROOT / "bank/web/static/checker/check.html").as_uri())
    return page


def choose(page, *contents):
    """The files' names say nothing of what they hold."""
    buffers = [each.encode() if isinstance(each, str) else each for each in contents]
    page.locator("input[type=file]").set_input_files(
        [{"name": f"<b>{n}", "mimeType": "", "buffer": each} for n, each in enumerate(buffers)]
    )


def expect_verdict(page, value, words):
    verdict = page.locator("[data-verdict]")
    expect(verdict).to_contain_text(words)
    expect(verdict).to_have_attribute("data-verdict", value)


def test_a_game_is_checked_from_its_replay_and_again_from_the_saved_page(device, hall, tmp_path):
    club, server = hall
    table = club.table(BEAT_THE_BANK, seats=2)
    club.enter(table, club.player("Ann"), seed="</script> Zoë 🎲" * 4)
    game = club.finish(club.enter(table, club.player("Bob"))).id
    page = sign_in(device(server.address), "Ann")
    page.goto(f"/games/{game}")
    follow(page, "Replay")
    record = page.request.get(f"/games/{game}/record.json").json()
    expect(page.locator(".replayed")).to_have_count(len(record["throws"]))
    follow(page, "Check this game")
    expect_verdict(page, "sound", f"Game {game} checks out")
    expect(page.locator(".verdict.good")).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save this page").click()
    saved.value.save_as(tmp_path / "check.html")

    page.context.set_offline(True)
    page.goto((tmp_path / "check.html").as_uri())
    expect_verdict(page, "sound", f"Game {game} checks out")
    record["seats"][0]["payout"] += 1
    choose(page, json.dumps(record))
    expect_verdict(page, "unsound", "does NOT check out")
    choose(page, JOURNAL, RECEIPT)
    expect_verdict(page, "sound", "bears out your receipt")


def test_a_stranger_checks_a_mix_of_files_however_they_were_saved(device, hall):
    page = device(hall[1].address)
    page.goto("/check.html")
    expect(page.locator("[data-verdict]")).to_have_count(0)
    longer_than_one_read = JOURNAL.replace('"entry":', '"entry":' + " " * 10_000)
    for encoding in ("utf-8-sig", "utf-16", "utf-16-be"):
        texts = (RECEIPT, json.dumps(json.loads(RECORD), indent=2), longer_than_one_read)
        choose(page, *(text.replace("\n", "\r\n").encode(encoding) for text in texts))
        expect_verdict(page, "sound", "It bears out your receipt. It bears out your record.")
    lines = [json.loads(line) for line in JOURNAL.splitlines()]
    house = sum(dict(line["entry"]["legs"]).get("house", 0) for line in lines)
    expect(page.get_by_role("row", name="The house's")).to_contain_text(f"{house:,}")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_record_and_a_head_are_held_to_the_journal(checker):
    choose(checker, JOURNAL, json.dumps(json.loads(RECORD) | {"game": 999}))
    expect_verdict(checker, "unsound", "1 finding")
    renamed = json.loads(RECORD)
    renamed["odds"]["name"] = "Other odds"
    choose(checker, JOURNAL, json.dumps(renamed))
    expect(checker.locator("ol")).to_contain_text("<b>1: This is not the record of game")

    lines = JOURNAL.splitlines()
    head = f"{len(lines)}:{json.loads(lines[-1])['hash']}"
    choose(checker, JOURNAL)
    checker.get_by_text("Add the check code").click()
    checker.get_by_label("The check code").fill(f"Check code: {head.upper()} The bank's key: 12ab")
    checker.keyboard.press("Enter")
    expect_verdict(checker, "sound", "bears out your head")
    choose(checker, "\n".join(lines[:-1]))
    expect_verdict(checker, "unsound", "1 finding")


def test_what_cannot_be_checked_is_named(checker):
    for contents, words in [
        ([(RELEASED / "bank.db").read_bytes()], "a backup"),
        ([RECORD, "entry,time,zone"], "<b>1: This is a CSV export"),
        ([RECORD[:200]], "cut short"),
        ([json.dumps(json.loads(RECORD) | {"game": 11.0})], "a decimal point"),
        ([JOURNAL, JOURNAL], "a second journal"),
        ([RECEIPT], "The journal is needed too"),
        (['{"entry": "' + "x" * 2**21], "2 MB is the most"),
    ]:
        choose(checker, *contents)
        expect_verdict(checker, "unreadable", words)


def test_no_verdict_stands_while_a_new_check_runs(checker):
    choose(checker, RECORD)
    expect_verdict(checker, "sound", "checks out")
    submit = "() => (choice.requestSubmit(), document.querySelector('[data-verdict]'))"
    assert checker.evaluate(submit) is None
    expect_verdict(checker, "sound", "checks out")


def test_the_auditor_runs_the_check_from_the_page(device, hall):
    club, server = hall
    club.play(club.table(), club.player())
    club.person("Treasurer", Role.AUDITOR)
    page = sign_in(device(server.address, DESKTOP), "Treasurer")
    page.get_by_role("link", name="Check", exact=True).click()
    press(page, "Run the check")
    expect(page.locator("#check")).to_contain_text("The books are sound", timeout=60_000)
    club.do(lambda session: session.merge(Balance(account="house", chips=7)))
    press(page, "Run the check")
    expect(page.locator("#check")).to_contain_text("stored balance of house", timeout=60_000)
