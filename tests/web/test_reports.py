"""What the treasurer reads: the count, the signed report, and what staff did."""

from decimal import Decimal

import pytest

from bank.audit.database import audit
from bank.cashier import queue
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.games.holds import decline
from bank.games.settling import void_game
from tests.audit.night import BY_THE_SIXES, correct, score, seat_for_real_dice
from tests.support.books import entries_of
from tests.support.club import ALWAYS_HELD, ALWAYS_TRIPLES, Club


@pytest.fixture
def club(store):
    club = Club(store, bankroll=0)
    club.do(revise_settings, {"chip_value": Decimal("0.50")}, club.banker, club.now)
    club.do(deposit, Transfer(None, 1000, Method.FREE), club.banker, club.now)
    return club


@pytest.fixture
def banker(club, visit):
    return visit(club.banker)


def close(banker, night, **typed):
    return banker.press("Close the night", at=f"/nights/{night}/close", **typed)


def test_a_reason_counts_only_for_the_difference_that_was_shown(club, banker):
    club.player()
    assert "$45.00 short" in close(banker, 1, counted="5").error_beside("reason")
    mistyped = banker.press("Close the night", counted="4.9", reason="Not known")
    assert "$45.10 short" in mistyped.error_beside("reason")
    assert "$1.00 short" in banker.press("Close the night", counted="49").error_beside("reason")
    assert "The night is closed" in banker.press("Close the night").notices
    assert club.balance("house") == 998


def test_a_question_about_the_float_does_not_stand_in_for_showing_the_difference(club, banker):
    club.player()
    close(banker, 1, counted="50")
    asked = close(banker, 2, opening_float="20", counted="2")
    assert "$18.00 short" in asked.error_beside("reason")
    assert banker.press("Close the night", reason="Not known").error_beside("float_reason")
    mistyped = banker.press("Close the night", counted="0.2", float_reason="")
    assert "$19.80 short" in mistyped.error_beside("reason")
    assert "is closed" in banker.press("Close the night", float_reason="Banked").notices


def test_a_period_keeps_its_money_when_chips_change_kind_but_not_value(club, banker):
    club.do(withdraw, Transfer(club.player().id, 100), club.banker, club.now)
    club.do(revise_settings, {"chips": "charity"}, club.banker, club.now)
    assert "each worth $0.50" in banker.get("/audit/report").text


def test_a_changed_float_is_explained_in_every_report(club, banker):
    club.player()
    close(banker, 1, counted="50")
    assert close(banker, 2, opening_float="20", counted="20").error_beside("float_reason")
    signed = banker.press("Close the night", float_reason="Takings banked").text
    assert "$30.00 less than the last count of $50.00: Takings banked" in signed
    period = banker.get("/audit/report").text
    assert "float cut by $30.00" in period and "each worth $0.50" in period
    assert "Takings banked" in banker.get("/audit/staff").text


def test_a_period_is_not_put_into_money_at_a_value_that_held_for_only_part_of_it(club, banker):
    club.do(withdraw, Transfer(club.player().id, 100), club.banker, club.now)
    close(banker, 1, counted="0")
    club.do(revise_settings, {"chip_value": Decimal(3)}, club.banker, club.now)
    period = banker.get("/audit/report").text
    assert "value changed" in period and "Chips are sold, at $3.00 each" in period
    assert "$300.00" not in period and "$50.00" in banker.get("/nights/1").text


def test_a_signed_report_says_who_got_what_and_stays_as_it_was(club, banker):
    ann = club.player()
    voided, declined = club.enter(club.table(), ann), club.play(club.table(ALWAYS_HELD), ann).id
    club.do(void_game, voided, "Spilt", club.banker, club.now)
    club.do(decline, declined, ann.id, "Under age", club.banker, club.now)
    scored = score(club, seat_for_real_dice(club, BY_THE_SIXES, ann), 4)
    correct(club, scored, 5)
    close(banker, 1, counted="50")
    signed = banker.get("/nights/1").document.one("main").text
    for words in ("fees returned: Ann +10 ", "Held for Ann −30, Ann +10 ", "corrected: Ann +30 "):
        assert words in signed
    correct(club, scored, 0)
    assert banker.get("/nights/1").document.one("main").text == signed


def test_the_bankroll_and_gifts_are_among_what_staff_did_but_paid_buy_ins_are_not(club, banker):
    ann = club.player(chips=77)
    club.do(deposit, Transfer(ann.id, 400, Method.FREE), club.banker, club.now)
    club.do(withdraw, Transfer(None, 900), club.banker, club.now)
    club.play(club.table(), ann, fee=1)
    listed = banker.get("/audit/staff").text
    assert "Chips given: Ann +400" in listed and "Out of the bankroll (cash): House −900" in listed
    assert "+77" not in listed and "Fee for" not in listed and "settled" not in listed


def test_settling_up_says_what_to_hand_over(club, banker):
    club.player("Ann", 260), club.player("Bob", 10)
    paid = banker.press("Cash out", at="/nights/1/close")
    assert "Ann is cashed out: pay them for 260 chips ($130.00)" in paid.notices
    assert "Bob gave back 10 chips" in banker.press("Take them back for nothing").notices


def rows(element):
    return {row.all("th")[0].text: [td.text for td in row.all("td")] for row in element.all("tr")}


@pytest.fixture
def found_again(club, banker):
    """The first night closed $5.20 short of $50, and the money has turned up."""
    club.player()
    close(banker, 1, counted="44.80")
    banker.press("Close the night", reason="Not known")
    (short,) = entries_of(club.store, "difference")
    banker.press("Reverse this", at=f"/journal/{short['number']}", reason="Under the tray")


BANKED = {"opening_float": "20", "float_reason": "Banked"}


@pytest.mark.parametrize(
    ("typed", "moved"),
    [
        ({"counted": "50.00"}, None),
        ({"counted": "50.00", "opening_float": "50"}, None),
        ({"counted": "20.00", "float_is_amended": "y", **BANKED}, ["−$30.00"]),
        ({"counted": "25.20", **BANKED}, ["−$24.80"]),
    ],
)
def test_a_reversed_shortfall_has_a_line_and_counts_once(club, banker, found_again, typed, moved):
    box = rows(close(banker, 2, **typed).document)
    assert box["Last count"] == ["$44.80"] and box.get("Change to the float") == moved
    assert box["Earlier shortfall reversed"] == ["$5.20"]
    assert box["Chips sold, less chips cashed out"] == box["Difference"] == ["$0.00"]
    assert box["Expected"] == [f"${typed['counted']}"]
    assert club.read(audit).is_sound


def test_a_periods_nights_add_up_to_its_summary(club, banker, found_again):
    def nights():
        return list(rows(banker.get("/audit/report").document.one(id="nights")).values())[1:]

    short, found = ["0", "−10 $5.20 short"], ["0", "+10 $5.20 reversed"]
    assert nights() == [short, found, ["0", "0"]]
    close(banker, 2, counted="50")
    banker.press("Open the doors", at="/house")
    club.play(club.table(ALWAYS_TRIPLES), club.player("Bob"))
    assert nights() == [short, found, ["−20", "0"], ["−20", "0"]]
    assert "The house's result−20" in banker.page.text


def test_last_nights_buy_in_reversed_tonight_is_taken_away_in_words(club, banker):
    sold = club.do(
        deposit, Transfer(club.player(chips=0).id, 40, Method.CARD), club.banker, club.now
    )
    close(banker, 1, counted="0")
    banker.press("Reverse this", at=f"/journal/{sold.number}", reason="The card bounced")
    signed = close(banker, 2, counted="0").text
    assert "1,040 at the opening − 40 paid in earlier and reversed = 1,000" in signed


def test_closing_clears_the_desks_queue(club, banker):
    club.do(queue.ask, True, 20, club.player(chips=0), club.now)
    close(banker, 1, counted="0")
    assert club.read(queue.waiting) == []


def test_playing_out_the_rest_again_leaves_a_later_game_alone(club, banker):
    ann, table = club.player(), club.table()
    first = club.enter(table, ann)
    tap = banker.get("/nights/1/close").fill("Play out the rest")
    banker.send(tap)
    later = club.enter(table, ann)
    assert "already done" in banker.send(tap).notices
    assert club.game(first).is_over and not club.game(later).is_over
