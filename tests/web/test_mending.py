"""The banker puts mistakes right, and erases names."""

import pytest

from bank.accounts import Role
from bank.audit.database import audit
from bank.cashier.reversals import reverse
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from tests.audit.night import BY_THE_SIXES, score, seat_for_real_dice
from tests.support.books import checked_journal


@pytest.fixture
def banker(club, visit):
    return visit(club.banker)


def buttons(page):
    return [button.text for button in page.document.one("main").all("button")]


def slip(club, player, reason):
    sold = club.do(deposit, Transfer(player.id, 5), club.banker, club.now)
    return club.do(reverse, sold.number, reason, club.banker, club.now).number


def test_the_banker_chooses_which_reasons_go_with_a_name(club, banker):
    will, ann = club.player("Will", chips=0), club.player()
    slip(club, ann, "She will pay next week")
    his = slip(club, will, "Will never paid")
    shown = banker.get(f"/people/{will.id}/erase").text
    assert "will pay next week" in shown and "Will never paid" in shown
    later = slip(club, ann, "Meant for Will")
    asked_again = banker.press("Erase", reasons=str(his)).text
    assert "reasons have changed" in asked_again and "Meant for Will" in asked_again
    assert "erased" in banker.press("Erase", reasons=[str(his), str(later)]).notices
    journal = banker.get("/journal").text
    assert "She will pay next week" in journal and "Will" not in journal
    assert club.read(audit).is_sound


def test_no_role_or_erasure_is_offered_that_would_be_refused(club, banker):
    for person, why in ((club.player(), "still holds 100"), (club.banker, "the last banker")):
        offered = set(buttons(banker.get(f"/people/{person.id}")))
        assert offered - {"Put on desk duty"} == {"Make a one-time code"}
        assert why in banker.page.text and "Erase their" not in banker.page.text
        assert not buttons(banker.get(f"/people/{person.id}/erase")) and why in banker.page.text


def test_a_mistyped_buy_in_is_corrected_in_one_step_after_a_fee(club, banker):
    ann = club.player(chips=0)
    typo = club.do(deposit, Transfer(ann.id, 400, Method.CARD), club.banker, club.now).number
    club.enter(club.table(), ann)
    page = banker.get(f"/journal/{typo}")
    assert "Ann has 390 chips, 10 short" in page.text and not buttons(page)
    assert page.document.one("a", href=f"/journal/{typo}/amount")

    before = checked_journal(club.store)
    banker.press("Correct", at=f"/journal/{typo}/amount", amount="4", reason="Meant 40")
    assert "Ann has 390 chips, 6 short" in banker.page.error_beside("amount")
    assert "already says 400" in banker.press("Correct", amount="400").error_beside("amount")
    assert checked_journal(club.store) == before

    assert "Ann+40 430 Debit/credit+40" in banker.press("Correct", amount="40").text
    assert club.balance(ann) == 30 and club.read(audit).is_sound
    assert "already reversed" in banker.get(f"/journal/{typo}/amount").notices


def test_a_sheet_is_corrected_after_its_winner_has_cashed_out(club, banker):
    ann = club.player()
    game = score(club, seat_for_real_dice(club, BY_THE_SIXES, ann), 5)
    club.do(withdraw, Transfer(ann.id, 115), club.banker, club.now)
    page = banker.press("See", at=f"/desk/games/{game}/correct", reason="Misread", **{"1-6": "4"})
    assert "Ann has 5 chips, 25 short of the 30 to take back. First add 25" in page.text
    assert page.document.one("a", href=f"/desk/players/{ann.id}")
    club.do(deposit, Transfer(ann.id, 25), club.banker, club.now)
    banker.press("See what")
    assert "is booked" in banker.press("Book").notices and club.balance(ann) == 0


def test_an_unfinished_game_offers_no_correction(club, banker):
    game = seat_for_real_dice(club, BY_THE_SIXES, club.player())
    assert "Only a finished game" in banker.get(f"/desk/games/{game}/correct").notices


def test_a_real_dice_payout_leads_to_its_sheet_its_fee_and_its_scorer(club, banker):
    game = score(club, seat_for_real_dice(club, BY_THE_SIXES, club.player()), 5)
    (dice,) = (link for link in banker.get("/journal").document.all("a") if link.text == "dice")
    shown = banker.get(dice["href"]).text
    sheet = [cell.text for cell in banker.page.document.one("tbody").all("td")]
    assert f"Game {game}" in shown and sheet == ["4", "8", "12", "16", "20", "30", "0", "90"]
    assert "fee of 10. The payout was 30." in shown and "Banker entered each frame" in shown


def test_a_real_dice_result_says_who_won_what_unless_to_an_outsider(club, banker, visit):
    game = score(club, seat_for_real_dice(club, BY_THE_SIXES, club.player("Ann")), 5)
    assert "Ann wins 30 chips." in banker.get(f"/games/{game}").text
    shown = visit(club.player("Bob")).get(f"/games/{game}").text
    assert f"Game {game} at" in shown and "Ann wins" not in shown


def test_the_report_shows_a_correction_as_from_and_to_under_its_cashier(club, banker):
    ann, cass = club.player(chips=0), club.person("Cass", Role.CASHIER)
    typo = club.do(deposit, Transfer(ann.id, 400), cass, club.now).number
    page = banker.press(
        "Correct", at=f"/journal/{typo}/amount", amount="40", method="card", reason="Slip"
    )
    assert f"Buy-in (debit/credit), in place of entry {typo}" in page.text
    report = banker.get("/audit/report")
    assert "from 400 (cash) to 40 (debit/credit)" in report.text
    hers = [row for row in report.document.all("tr") if "Players, Cass" in row.text]
    assert [[cell.text for cell in row.all("td")] for row in hers] == [["0", "0"], ["40", "0"]]


def test_the_report_says_what_a_bankroll_at_no_charge_is(club, banker):
    club.do(deposit, Transfer(None, 6000, Method.FREE), club.banker, club.now)
    free = banker.get("/audit/report").document.all("tbody")[2]
    assert [(row.one("th").text, row.all("td")[0].text) for row in free.all("tr")] == [
        ("No charge No money changed hands", "6,000"),
        ("The house's chips for prizes, Banker", "6,000"),
    ]
