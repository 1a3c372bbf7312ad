from pathlib import Path

from playwright.sync_api import expect

from bank.odds import odds_to_csv, read_odds
from tests.support.browsing import DESKTOP, follow, play_to_the_end, press, sign_in, tap
from tests.support.club import PASSWORD, SATURDAY

CASES = Path(__file__).parent.parent / "cases"


def paste(page, label, cells):
    page.get_by_label(label).focus()
    page.evaluate("cells => navigator.clipboard.writeText(cells)", cells)
    page.keyboard.press("ControlOrMeta+V")


def test_a_ruinous_table_is_priced_as_it_is_typed_and_needs_confirming(device, hall):
    page = sign_in(device(hall[1].address, DESKTOP, permissions=["clipboard-write"]), "Banker")
    page.goto("/odds/lab")
    verdict = page.locator("#verdict")
    expect(verdict).to_contain_text("you keep 4.7 on average")
    expect(page.locator("#price")).to_contain_text("wins about one game in three")
    expect(page.locator("#night")).to_contain_text("simulated")

    page.get_by_label("Odds, row 1").fill("3")
    expect(page.locator(".band").first).to_contain_text("3 for 1")
    expect(verdict).to_contain_text("No price yet")
    page.get_by_text("Fees").first.click()
    page.get_by_label("Largest fee", exact=True).fill("60")
    paste(page, "Total, row 1", "0-29\t2 to 1\n90+\t3\n")
    expect(page.locator("#paste-help")).to_contain_text("Line 2: 3 could be")
    paste(page, "Total, row 1", "0-29\t2 to 1\n90+\t2 to 1\n")
    expect(page.get_by_label("Total, row 2")).to_have_value("90+")
    expect(page.get_by_label("Total, row 1")).to_be_focused()
    expect(page.get_by_label("Largest fee", exact=True)).to_have_value("60")
    seen = page.locator("[name=seen]").input_value()
    page.get_by_label("Odds, row 2").fill("3 to 1")
    expect(page.locator("[name=seen]")).not_to_have_value(seen)
    expect(page.locator("#price tbody tr")).to_have_count(2)
    expect(verdict).to_contain_text("lose 161.6")
    expect(page.locator("#price")).to_contain_text("scoring low on purpose")
    expect(page.locator("#price figure")).to_have_count(2)

    press(page, "Publish")
    expect(page.locator("#risk")).to_contain_text("Confirm that you accept")
    expect(page.get_by_label("Total, row 1")).to_have_value("0-29")
    page.get_by_label("I understand").check()
    press(page, "Publish")
    page.wait_for_url("**/tables/new*")
    page.goto("/journal")
    expect(page.locator("main")).to_contain_text("warned of a 261.6% return")


def test_import_fit_export_and_history(device, hall):
    club, server = hall
    club.odds(SATURDAY)
    page = sign_in(device(server.address, DESKTOP), "Banker")
    page.goto("/odds/lab/import")
    page.get_by_label("Or paste cells").fill("75-85\tevens\n85+\t3 to 1")
    press(page, "Read them")
    expect(page.locator(".error")).to_contain_text("both cover 85")
    expect(page.get_by_label("Or paste cells")).to_have_value("75-85\tevens\n85+\t3 to 1")
    page.wait_for_load_state()
    page.get_by_label("A file").set_input_files(CASES / "odds-files/pasted.tsv")
    press(page, "The file")
    expect(page.locator("#verdict")).to_contain_text("keep 4.7")
    page.wait_for_load_state()

    page.get_by_label("I want to keep").fill("10")
    page.keyboard.press("Enter")
    press(page, "Use these")
    expect(page.locator("#verdict")).to_contain_text("keep 10.")
    with page.expect_download() as saved:
        press(page, "Save as a file")
    exported = read_odds(saved.value.path().read_bytes())
    press(page, "Publish")
    page.wait_for_url("**/tables/new*")
    assert read_odds(page.request.get("/odds/2.toml").body()) == exported

    page.goto("/odds")
    page.get_by_text("Published odds, and their wall sheets").click()
    page.get_by_text("from version 1").click()
    expect(page.locator("#fold-published details[open]")).to_contain_text("→")
    page.get_by_role("link", name="Copy to the lab").last.click()
    expect(page.locator("#verdict")).to_contain_text("keep 4.7")
    page.goto("/odds/1")
    expect(page.locator("main")).to_contain_text("95.2595%")
    follow(page, "Wall sheet")
    expect(page.locator("main")).to_contain_text("25 to 1")


def test_a_draft_survives_back_a_reload_and_a_lost_sign_in(device, hall):
    page = sign_in(device(hall[1].address, DESKTOP), "Banker")
    page.goto("/odds/lab?preset=saturday")
    verdict, bonus = page.locator("#verdict"), page.get_by_label("Bonus for H")
    page.get_by_text("Bonuses, and").click()
    bonus.fill("5%")
    page.goto("/odds")
    page.go_back()
    expect(verdict).to_contain_text("keep 2.5")
    expect(bonus).to_have_value("5%")
    page.wait_for_load_state()

    bonus.fill("1%")
    page.reload()
    expect(verdict).to_contain_text("keep 4.3")
    page.wait_for_load_state()

    page.context.clear_cookies()
    bonus.fill("5%")
    page.get_by_role("link", name="Sign in and carry on").click()
    page.get_by_label("Name").fill("Banker")
    page.locator("[name=password]").fill(PASSWORD)
    press(page, "Sign in")
    expect(verdict).to_contain_text("keep 2.5")
    press(page, "Publish")
    page.wait_for_url("**/tables/new*")
    assert 'hooligan = "5%"' in page.request.get("/odds/1.toml").text()


def test_a_player_sees_the_return_hints_and_what_they_left_behind(device, hall):
    club, server = hall
    ann = club.player("Ann")
    silent = club.enter(club.table("hints = false\n" + SATURDAY), ann)
    game = club.enter(club.table(), ann)
    page = sign_in(device(server.address), "Ann")
    page.goto(f"/games/{silent}")
    tap(page)
    expect(page.locator(".hint")).to_have_count(0)
    page.goto(f"/games/{game}")
    tap(page)
    page.get_by_text("Hint").click()
    expect(page.locator(".hint tbody tr")).to_have_count(8)
    expect(page.locator(".hint tbody tr").first).to_contain_text("best")
    play_to_the_end(page)
    expect(page.locator("main")).to_contain_text("Better choices were worth")
    press(page, "Play again")
    expect(page.locator("main")).to_contain_text("95.3 of every 100 chips")


def test_what_an_import_skipped_is_in_view_even_when_the_odds_are_risky(device, hall):
    page = sign_in(device(hall[1].address), "Banker")
    page.goto("/odds/lab/import")
    page.get_by_label("Or paste cells").fill("Friday night\nTotal\tOdds\n95+\tevens")
    press(page, "Read them")
    expect(page.locator("#risk")).to_contain_text("These odds are mean")
    page.wait_for_load_state()
    expect(page.locator("#remarks li")).to_be_in_viewport()


def test_cells_outlive_a_reload_and_a_whole_sheet_is_pasted_whole(device, hall):
    page = sign_in(device(hall[1].address, permissions=["clipboard-write"]), "Banker")
    page.goto("/odds/lab/import")
    page.get_by_label("Or paste cells").fill("80+\tevens")
    page.reload()
    expect(page.get_by_label("Or paste cells")).to_have_value("80+\tevens")
    press(page, "Read them")
    page.wait_for_selector("#lab")
    page.wait_for_load_state()

    extras = 'max_prize = 3000\nrules.passing = false\nbonus.hooligan = "5%"\n'
    odds = read_odds(extras + SATURDAY)
    paste(page, "Total, row 1", odds_to_csv(odds).decode("utf-8-sig"))
    expect(page.get_by_label("Bonus for H")).to_have_value("5%")
    expect(page.get_by_label("Bonus for H")).to_be_visible()
    with page.expect_download() as saved:
        press(page, "Save as a file")
    assert read_odds(saved.value.path().read_bytes()) == odds
