import json
import re
from datetime import timedelta
from urllib.parse import urlencode

import pytest

from bank.accounts import Role
from bank.accounts.membership import erase
from bank.cashier.reversals import reverse
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.games.playing import set_autopilot
from bank.games.records import payouts_if_played_out
from bank.games.settling import void_game
from bank.ledger.journal import head
from bank.reports.periods import summarise
from bank.tables.jackpots import move_jackpot
from tests.audit.forging import exported
from tests.audit.night import JACKPOT, score, seat_at
from tests.support.club import ALWAYS_HELD, ALWAYS_LOSES, ALWAYS_TRIPLES, POT, SATURDAY
from tests.support.databases import on_both_databases


@pytest.fixture
def auditor(club, visit):
    return visit(club.person("Treasurer", Role.AUDITOR))


def test_the_journal_is_filtered_and_shows_running_balances(club, auditor):
    ann, bob = club.player("Ann"), club.player("Bob")
    generous, mean = club.table(ALWAYS_TRIPLES), club.table(ALWAYS_LOSES)
    club.play(generous, ann)
    club.now += timedelta(days=2)
    club.play(mean, bob)

    def games(query):
        text = auditor.get(f"/journal?{query}").text
        return [game for game in (1, 2) if f"ame {game}" in text]

    assert games("") == [1, 2]
    assert games("player=ann+") == games("game=1") == games("until=2026-03-07") == [1]
    assert games(f"table={mean}") == games("since=2026-03-08") == [2]
    assert games("kind=deposit") == games("player=bob&game=1") == []
    page = auditor.get("/journal?player=Ann&kind=settlement")
    assert "120" in [cell.text for cell in page.document.all("dd")]
    links = {link["href"] for link in page.document.all("a")}
    assert {"/games/1", "/games/1/replay", "/odds/1"} <= links
    page = auditor.get("/journal?player=Nobody&since=soon")
    assert (page.status, page.typed_in("player")) == (422, "Nobody")


def test_a_period_reconciles_from_its_opening_to_its_closing_balances(club, auditor):
    ann, bob = club.player("Ann"), club.player("Bob")
    start = club.read(head)[0]
    club.now += timedelta(days=1)
    club.do(deposit, Transfer(ann.id, 40, Method.CARD), club.banker, club.now)
    typo = club.do(deposit, Transfer(bob.id, 500), club.banker, club.now)
    club.do(reverse, typo.number, "Meant 50", club.banker, club.now)
    club.do(withdraw, Transfer(bob.id, 15), club.banker, club.now)
    club.play(club.table(ALWAYS_TRIPLES), ann)
    pot = club.table(POT, seats=2)
    club.enter(pot, ann, 20)
    club.finish(club.enter(pot, bob, 20))
    club.do(void_game, club.enter(club.table(), ann), "Spilt drink", club.banker, club.now)

    summary = club.read(summarise, start, club.read(head)[0])
    assert (summary.games, summary.fees, summary.payouts, summary.rake) == (2, 50, 68, 2)
    assert vars(summary.flow("cash")) == {"taken_in": 0, "paid_out": 15}
    assert vars(summary.flow("card")) == {"taken_in": 40, "paid_out": 0}
    assert summary.opening.players == {ann.id: 100, bob.id: 100}
    assert summary.closing.players == {ann.id: club.balance(ann), bob.id: club.balance(bob)}
    assert summary.closing.house - summary.opening.house == summary.result == -18
    assert summary.closing.issued - summary.opening.issued == 25
    text = auditor.get("/audit/report?since=2026-03-08").text
    assert "Meant 50" in text and "Spilt drink" in text and club.read(head)[1] in text
    assert "Nothing was entered" in auditor.get("/audit/report?until=2026-03-01").text
    totals = auditor.get("/audit/balances").document.one("tfoot").all("td")
    assert [cell.text for cell in totals] == ["Total", "100,225", "100,225"]


@pytest.mark.parametrize("odds", [SATURDAY, POT])
def test_what_a_void_would_have_paid_is_what_playing_out_does_pay(club, odds):
    table, players = club.table(odds, seats=2), [club.player("Ann"), club.player("Bob")]
    game, _ = (club.enter(table, player) for player in players)
    for _ in range(9):
        club.move(game)
    foreseen = payouts_if_played_out(club.game(game))
    for player in players:
        club.do(set_autopilot, game, player.id, True, player, club.now)
    assert [seat.payout for seat in club.game(game).seats] == foreseen


def test_a_voided_winner_shows_among_what_staff_did(club, auditor):
    game = club.enter(club.table(ALWAYS_TRIPLES), club.player())
    club.do(void_game, game, "<b>DiceView like it</b>", club.banker, club.now)
    text = auditor.get("/audit/staff").text
    for words in ("would have paid 30 for fees of 10", "<b>DiceView like it</b>", "made auditor"):
        assert words in text


def test_receipts_go_to_their_own_player_only(club, visit):
    ann, bob = club.player("Ann"), visit(club.player("Bob"))
    game = club.enter(club.table(ALWAYS_LOSES), ann)
    hers, address = visit(ann), f"/games/{game}/receipt.json"
    fee = json.loads(hers.get(address).html)
    club.finish(game)
    settlement = json.loads(hers.get(address).html)
    assert (fee["entry"]["kind"], settlement["entry"]["kind"]) == ("fee", "settlement")
    on_statement = f"/statement/{fee['number']}/receipt.json"
    assert json.loads(hers.get(on_statement).html) == fee
    assert bob.get(address).status == bob.get(on_statement).status == 403


@pytest.mark.parametrize("form", ["journal", "csv", "hledger", "beancount"])
def test_exports_come_from_the_page(club, auditor, form):
    club.player(chips=4321)
    page = auditor.get(f"/audit/export/{form}")
    assert "attachment" in page.headers["Content-Disposition"] and "4321" in page.html


def legs_shown(page):
    return [
        " ".join(each.text for each in legs.all() if each.text) for legs in page.document.all("dl")
    ]


def test_the_cash_box_is_only_the_box_and_rises_as_money_comes_in(club, auditor):
    ann = club.player(chips=100)
    club.do(deposit, Transfer(ann.id, 80, Method.CARD), club.banker, club.now)
    club.do(deposit, Transfer(ann.id, 5, Method.FREE), club.banker, club.now)
    last = club.do(withdraw, Transfer(ann.id, 30), club.banker, club.now)
    assert legs_shown(auditor.get("/journal?player=Ann")) == [
        "Ann −30 155 Cash box −30",
        "Ann +5 185 No charge +5",
        "Ann +80 180 Debit/credit +80",
        "Ann +100 100 Cash box +100",
    ]
    assert legs_shown(auditor.get(f"/journal/{last.number}")) == ["Ann −30 Cash box −30"]
    assert "Chips issued 100,155" in auditor.get("/audit/balances").text
    assert "Cash box" not in auditor.page.text


@on_both_databases
def test_the_journal_is_filtered_by_every_name_that_it_shows(club, auditor):
    ann, gone = club.player("Ann"), club.player("Gone", chips=0)
    club.play(club.table(ALWAYS_HELD), ann)
    club.do(deposit, Transfer(gone.id, 7, Method.CARD), club.banker, club.now)
    club.do(withdraw, Transfer(gone.id, 7, Method.FREE), club.banker, club.now)
    club.do(erase, gone.id, club.banker, club.now)

    def entries(name=""):
        page = auditor.get(f"/journal?{urlencode({'player': name})}")
        assert page.status == 200, name
        return page.document.one("tbody").all("tr")

    def numbers(rows):
        return [re.search(r"Entry \d+ ·", row.text)[0] for row in rows]

    everything = entries()
    shown = {name.text for row in everything for name in row.all("dt")}
    assert {"Set aside", "Held for Ann", f"Former member {gone.id}", "Debit/credit"} <= shown
    for name in shown:
        due = [row for row in everything if name in [dt.text for dt in row.all("dt")]]
        assert numbers(entries(name)) == numbers(due), name
    # As the checker calls them.
    assert numbers(entries(f"Player {gone.id}")) == numbers(entries(f"Former member {gone.id}"))
    for actor in ("Banker", "The computer"):
        due = [row.text for row in everything if f"· {actor} ·" in row.text]
        assert [row.text for row in entries(actor)] == due
    assert (len(entries("Chips issued")), len(entries("Set aside for game 1"))) == (4, 2)
    assert "Nobody here" in auditor.get("/journal?player=Held+for+Zed").error_beside("player")


@on_both_databases
def test_the_journal_is_filtered_by_part_of_a_name(club, auditor):
    for name, chips in (("Zoë Lee", 1), ("Bob Leeson", 2), ("Cy", 3)):
        club.player(name, chips)
    assert legs_shown(auditor.get("/journal?player=zoe")) == ["Zoë Lee +1 1 Cash box +1"]
    assert len(legs_shown(auditor.get("/journal?player=lee"))) == 2
    for number in range(19):
        club.walk_in(f"Lee {number}")
    assert "Type more" in auditor.get("/journal?player=lee").error_beside("player")


def test_the_books_show_a_jackpot_as_the_players_and_who_moved_it(club, auditor):
    table = club.table(JACKPOT, uses_real_dice=True)
    score(club, seat_at(club, table, club.player()), 4)
    other = club.table(JACKPOT, "Window table")
    club.do(move_jackpot, table, other, 3, "Closing early", club.banker, club.now)
    staff = auditor.get("/audit/staff").text
    assert "moved from Corner table to the jackpot at Window table" in staff
    assert "Closing early" in staff
    assert "Jackpot at Window table" in auditor.get("/audit/balances").text
    assert "Left in jackpots for the players" in auditor.get("/audit/report").text
    assert "Luck explains it" in auditor.get("/audit/luck").text
    assert ",jackpot:2,Jackpot at Window table,3," in exported(club, "csv").decode()
