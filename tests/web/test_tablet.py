from urllib.parse import unquote

import pytest

from bank.accounts import Role
from bank.games.state import Mover
from bank.store.models import Status
from tests.support.books import checked_journal
from tests.support.club import ALWAYS_TRIPLES, BEAT_THE_BANK, POT


def link_from(desk):
    shown = desk.press("Lend a tablet", at="/desk/tablets")
    return next(a["href"] for a in shown.document.all("a") if a.text.startswith("Use this device"))


@pytest.fixture
def lend(club, visit):
    """A second device scans the desk's code for the first table."""

    def lend():
        tablet, link = visit(), link_from(visit(club.banker))
        visit().get(link)
        tablet.press("Make this the tablet", at=link)
        return tablet

    return lend


def test_two_walk_ins_pass_it_round_and_a_repeated_tap_plays_for_nobody(club, lend):
    table = club.table(POT, seats=2)
    tablet = lend()
    for name in ("Wal", "Kin"):
        game = club.seat(table, club.walk_in(name, 7777))
    names = [club.game(game).seats[number - 1].name for number in club.game(game).order]

    tablet.get("/")
    for name in names * 7:
        assert f"Pass the tablet to {name}" in tablet.page.text and not tablet.next_move()
        assert f"{name}'s turn" in tablet.press(f"I am {name}").text
        while move := tablet.next_move():
            tablet.send(last := move)
        if len(club.game(game).seats[0].sheet.frames) == 1:
            before = club.game(game)
            assert "moved on" in tablet.send(last).notices
            assert club.game(game) == before

    over = club.game(game)
    assert over.status is Status.SETTLED and "Game over" in tablet.page.text
    assert {made.by for seat in over.seats for made in seat.moves} == {Mover.PLAYER}
    assert "Total Prize" in tablet.page.text and "7,7" not in tablet.page.text
    checked_journal(club.store)


def test_it_hears_of_every_move_only_while_a_walk_in_is_in_another_game(club, lend):
    table, tablet = club.table(), lend()

    def topic():
        return unquote(tablet.get("/tablet").document.one("main")["data-stream"]).split("/")[-1]

    assert topic() == "room"
    game = club.seat(table, club.walk_in("Wal"))
    tablet.press("I am Wal", at="/tablet")
    assert topic() == f"room,game-{game}"
    club.seat(table, club.walk_in("Kin"))
    assert topic() == f"board,game-{game}"


def test_a_lone_walk_in_keeps_it_and_sees_the_banks_total(club, lend):
    table = club.table(BEAT_THE_BANK)
    tablet = lend()
    club.seat(table, club.walk_in("Wal"))
    tablet.press("I am Wal", at="/tablet")
    assert "The bank has" in tablet.play_to_the_end()[-1].text


def test_the_desks_own_device_is_signed_out_and_can_spend_nothing(club, visit):
    table, wal = club.table(ALWAYS_TRIPLES), club.walk_in("Wal")
    device = visit(club.person("Cass", Role.CASHIER))
    device.press("Make this the tablet", at=link_from(device))
    before = checked_journal(club.store)

    assert not device.is_signed_in and device.get("/").path == "/tablet"
    for path in ("/desk/seat", f"/desk/players/{wal.id}", f"/games/{club.offer(table, wal)}"):
        page = device.post(path, table=table, name="Wal", fee=10, amount=10, withdraw="")
        assert page.path == "/sign-in"
    assert checked_journal(club.store) == before


def test_it_does_not_play_while_someone_is_signed_in_on_it(club, lend):
    table = club.table()
    tablet = lend()
    game = club.seat(table, club.walk_in("Wal"))
    tablet.press("I am Wal", at="/tablet")
    throw = tablet.next_move()
    tablet.sign_in("Banker")

    assert "Banker is signed in here" in tablet.send(throw).text
    assert not club.game(game).seats[0].moves
    assert "Wal's turn" in tablet.press("Sign out").text


def test_only_the_tablet_moves_and_only_until_it_is_taken_back(club, visit, lend):
    table = club.table()
    tablet = lend()
    game = club.seat(table, club.walk_in("Wal"))
    tablet.press("I am Wal", at="/tablet")
    throw = tablet.next_move()

    assert "not a table's tablet" in visit().post(throw.action, step=0, move="throw").notices
    visit(club.banker).press("Take it back", at=f"/desk/tablets/{table}/take-back")
    assert "not a table's tablet" in tablet.send(throw).notices
    assert {made.by for made in club.game(game).seats[0].moves} == {Mover.AUTOPILOT}


def test_closing_the_night_ends_the_loan(club, visit, lend):
    table = club.table()
    tablet, banker = lend(), visit(club.banker)
    banker.press("Close the night", at="/nights/1/close", counted="100000")
    banker.press("Open the doors", at="/house")

    assert "not a table's tablet" in tablet.get("/tablet").text
    assert club.game(club.seat(table, club.walk_in("Wal"))).is_over
