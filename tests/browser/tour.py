"""A walk through every page. Each stop is a loaded page, and the address that it came from."""

import re

from bank.accounts import Role
from bank.cashier import queue
from bank.games.entering import Entrant, enter, leave
from bank.games.friends import host_game
from tests.support.browsing import follow, press, sign_in, tap
from tests.support.club import ALWAYS_HELD, BEAT_THE_BANK, NEVER_FALLS, PASSWORD, POT, SATURDAY

LONGEST_NAME = "Wolfeschlegelsteinhausenbergerdorffwelch"


def visit(page, *paths):
    for path in paths:
        assert page.goto(path).ok, path
        yield page, page.url


def once_shown(page, selector):
    page.wait_for_selector(selector)
    page.wait_for_load_state()
    return page, page.url


def first_night(device, server):
    page = device(server.address)
    link = re.search(r"/set-up/\w+", server.output)[0]
    yield from visit(page, "/", f"{link}/restore", link)
    page.get_by_label("Name of the club").fill(LONGEST_NAME)
    page.get_by_label("Your name").fill(LONGEST_NAME)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("For stakes").check()
    page.get_by_label("how many are coming").fill("plenty")
    press(page, "Open the bank")
    yield once_shown(page, "[aria-invalid]")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("how many are coming").fill("40")
    page.get_by_label("one game cost").fill("2")
    page.get_by_label("afford to lose").fill("200")
    press(page, "Open the bank")
    yield once_shown(page, ".poster")
    yield from visit(page, "/house", "/desk", "/lobby", "/board", "/audit/luck", "/house/stop")
    yield from visit(page, "/watch", "/nights/last-games", "/desk/money")
    page.goto("/house/backups")
    press(page, "Download a copy")
    yield once_shown(page, "text=Save it")
    yield from visit(page, "/house/backups/restore")


def full_night(device, club, server, folder):
    ann, bob, cy = club.player(LONGEST_NAME, 1000), club.player("Bob"), club.player("Cy")
    cass = club.person("Cass", Role.CASHIER)
    club.do(queue.ask, True, 50, ann, club.now)
    held = club.play(club.table(ALWAYS_HELD, LONGEST_NAME), ann).id
    banked = club.play(club.table(BEAT_THE_BANK, "The bank"), ann).id
    pot = club.table(POT, "The pot", seats=2, turn_seconds=600)
    club.table(SATURDAY, "The cup", uses_real_dice=True)

    guest = device(server.address)
    yield from visit(guest, "/", "/rules", "/sign-up", "/sign-in", "/code", "/practice")
    guest.goto("/practice?dice=1&moves=throw,declare H")
    guest.get_by_text("Hint").click()
    yield once_shown(guest, ".keeper")
    guest.goto("/nowhere")
    yield once_shown(guest, "#problem")
    guest.goto("/api/v1/docs")
    yield once_shown(guest, ".opblock")

    player = sign_in(guest, ann.name)
    yield from visit(player, "/chips", "/chips/limit", "/chips/break", "/statement", "/password")
    yield from visit(player, "/tokens", f"/games/{held}", f"/games/{banked}")
    yield from visit(player, f"/players/{ann.id}", f"/players/{bob.id}")
    yield from visit(player, f"/games/{banked}/replay", "/receipt", "/lobby")
    game = club.offer(pot, ann)
    yield from visit(player, f"/games/{game}")
    press(player, "Pay 10 and play")
    yield once_shown(player, "#gathering")
    club.enter(pot, bob)
    yield once_shown(player, "#seat")
    while club.next_move(game)[2] != ann:
        club.move(game)
    yield from visit(player, "/rules", f"/games/{game}/finish")
    player.goto(f"/games/{game}")
    tap(player)
    player.get_by_text("Menu").click()
    yield once_shown(player, "button.point")
    player.context.set_offline(True)
    yield once_shown(player, "#offline")
    player.context.set_offline(False)

    banker = sign_in(device(server.address), "Banker")
    yield from visit(banker, "/house", "/house/bankroll", "/house/tables/new", "/board")
    yield from visit(banker, "/house/tables/1/odds", f"/house/games/{game}/void")
    yield from visit(banker, "/house/tables/1/name")
    snowball = club.table(NEVER_FALLS, "Snowball")
    club.play(snowball, ann)
    yield from visit(banker, f"/house/jackpots/{snowball}")
    yield from visit(banker, f"/house/tables/new?odds={club.odds()}")
    yield from visit(banker, f"/house/games/{held}/decline/{ann.id}", "/settings", "/poster")
    yield from visit(banker, "/people", f"/people/{ann.id}")
    twin = club.player("Cyril")
    yield from visit(banker, f"/people/{cy.id}/merge", f"/people/{cy.id}/merge/{twin.id}")
    yield from visit(banker, "/duty", f"/people/{twin.id}/name", f"/people/{twin.id}")
    press(banker, "Put on desk duty")
    yield once_shown(banker, ".code")
    yield from visit(banker, f"/people/{cass.id}", f"/people/{cass.id}/erase")
    yield from visit(banker, "/odds", "/odds/2", "/odds/4/wall", "/odds/lab", "/odds/lab/import")
    yield from visit(banker, "/desk/walk-in", "/desk/score-sheets", f"/desk/players/{ann.id}")
    press(banker, "New phone or PIN")
    yield once_shown(banker, ".code")
    club.finish(game)
    yield from visit(player, f"/games/{game}")
    yield from real_dice(banker, player, cy)
    yield from members(banker, player)
    yield from invitations(club, banker, player, ann, bob)
    yield from tablet(device(server.address), banker, club)
    yield from season(banker, player)
    yield from books(banker)

    for path in ("/check.html", f"/games/{banked}/check.html"):
        saved = folder / "check.html"
        saved.write_bytes(banker.request.get(path).body())
        banker.goto(saved.as_uri())
        if path == "/check.html":
            journal = folder / "journal.jsonl"
            journal.write_bytes(banker.request.get("/audit/export/journal").body())
            banker.locator("#files").set_input_files(journal)
        banker.locator("[data-verdict]").wait_for()
        yield banker, path


def real_dice(banker, onlooker, player):
    yield from visit(banker, "/desk", "/desk/seat")
    banker.get_by_label("Name").fill(player.name)
    press(banker, "Add them")
    yield once_shown(banker, "a.point")
    game = banker.url.rpartition("/")[2]
    yield from visit(onlooker, f"/games/{game}")
    yield from visit(banker, f"/desk/games/{game}/sheets/1", f"/desk/games/{game}")
    for point in "123456H":
        follow(banker, f"Point {point}")
        scored = 20 if point == "H" else 3 * int(point)
        banker.get_by_role("button", name=str(scored), exact=True).click()
    press(banker, "Confirm and pay")
    follow(banker, "Correct a sheet")
    yield once_shown(banker, "text=Reason")


def members(banker, phone):
    yield from visit(banker, "/members/import")
    banker.get_by_label("Paste").fill(f"Name,Chips\nBob,5\nDi & Ed,5\n{LONGEST_NAME[::-1]},5")
    press(banker, "Preview")
    once_shown(banker, "#preview")
    banker.get_by_label("Add anyway").check()
    banker.get_by_text("2 new members").wait_for()
    banker.reload()
    yield once_shown(banker, ".newcomers")
    press(banker, "Add them")
    yield once_shown(banker, ".finder")
    yield from visit(banker, "/members/imports/1/take-back", "/members/cards")
    press(banker, "Make 2 cards")
    yield once_shown(banker, ".member-cards")
    code = banker.locator(".card-number").last.inner_text()
    yield from visit(phone, "/card", f"/card?code={code}")
    yield from visit(banker, "/members/cards/revoke")


def invitations(club, banker, player, ann, bob):
    select = club.table(POT, "By invitation", seats=2, invited=[ann.id, bob.id])
    yield from visit(banker, f"/house/tables/{select}/invited")
    hosted = club.do(host_game, club.table(POT, "Open pot", seats=3), ann, club.now)
    club.do(enter, hosted.id, Entrant(ann, 10), ann, club.now)
    yield from visit(player, f"/games/{hosted.id}")
    yield from visit(banker, f"/join/{hosted.id}/{hosted.invite_code}")
    club.do(leave, hosted.id, ann.id, ann, club.now)


def tablet(page, banker, club):
    table = club.table(SATURDAY, "Passed round")
    yield from visit(page, "/tablet")
    yield from visit(banker, "/desk/tablets")
    banker.get_by_role("button", name="Lend a tablet").last.click()
    yield once_shown(banker, ".qr")
    yield from visit(page, banker.get_by_text("Use this device").get_attribute("href"))
    press(page, "Make this the tablet")
    page.wait_for_selector("#seat")
    club.seat(table, club.walk_in(LONGEST_NAME[1:]))
    yield once_shown(page, ".hand-over")
    press(page, "I am")
    yield once_shown(page, "form.play button")
    yield from visit(banker, f"/desk/tablets/{table}/take-back")
    press(banker, "Take it back")
    banker.get_by_text("has no tablet now").wait_for()


def season(banker, player):
    yield from visit(banker, "/seasons/new")
    banker.get_by_label("Name of the season").fill(LONGEST_NAME)
    banker.get_by_label("First day").fill("2026-01-01")
    press(banker, "Save the season")
    yield once_shown(banker, "#standings")
    press(banker, "Open the final")
    banker.wait_for_selector("#final")
    yield from visit(player, "/seasons/1")
    yield from visit(banker, "/seasons/1/delete")
    yield from visit(banker, "/seasons/1/change", "/board")


def books(banker):
    yield from visit(banker, "/audit", "/audit/balances", "/audit/report", "/audit/luck")
    yield from visit(banker, "/audit/check", "/audit/staff", "/journal", "/journal/2")
    yield from visit(banker, "/journal/3/amount")
    yield from visit(banker, "/settle-up")
    press(banker, "Settle up with everyone")
    yield once_shown(banker, "text=Check that your paper")
    yield from visit(banker, "/nights/1/close")
    press(banker, "Stop new games")
    banker.get_by_text("No new game can start").wait_for()
    banker.get_by_label("In the box now").fill("100,000")
    press(banker, "Close the night")
    yield once_shown(banker, "[aria-invalid]")
    banker.get_by_label("Why is it over or short?").fill("Not known")
    press(banker, "Close the night")
    yield once_shown(banker, ".one-page")
    yield from visit(banker, "/nights/1/ranking")
