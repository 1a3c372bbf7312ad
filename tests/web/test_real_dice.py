import re

import pytest

from bank.accounts import Role
from tests.support.club import BEAT_THE_BANK


@pytest.fixture
def ann(club):
    return club.player()


@pytest.fixture
def scorer(club, visit, ann):
    """At a game of beat the bank in which Ann alone is seated."""
    table = club.table(BEAT_THE_BANK, seats=3, uses_real_dice=True)
    scorer = visit(club.person("Cass", Role.CASHIER))
    scorer.press("Add them", at=f"/desk/seat?table={table}", name="Ann", fee="10")
    return scorer


def frame(scorer, point, count):
    return scorer.get(f"/desk/games/1?point={point}").fill(
        str(count * (20 if point == "H" else int(point)))
    )


def fill_sheet(scorer, count):
    for point in "123456":
        scorer.send(frame(scorer, point, count))
    return scorer.send(frame(scorer, "H", 0))


def test_unseating_returns_the_fee(club, scorer, ann):
    assert club.balance(ann) == 90
    scorer.press("Remove")
    assert club.balance(ann) == 100


def test_a_frame_sent_twice_is_entered_once(club, scorer):
    scorer.press("Start")
    tap = frame(scorer, "4", 2)
    scorer.send(tap)
    assert "has changed" in scorer.send(tap).notices
    assert club.game(1).seats[0].sheet.frames == (("4", 2),)


def test_the_banks_sheet_is_scored_and_a_wrong_one_corrected(club, visit, scorer, ann):
    scorer.press("Start")
    assert "and never passes" in fill_sheet(scorer, 3).text
    assert "cannot miss" in scorer.send(frame(scorer, "H", 0)).notices
    fill_sheet(scorer, 2)
    assert "entered by Cass" in scorer.press("Confirm and pay").text
    assert club.balance(ann) == 110

    banker = visit(club.banker)
    unexplained = banker.press("See what", at="/desk/games/1/correct", **{"0-6": "5"})
    assert unexplained.error_beside("reason")
    assert "The bank: 6s scored 12 → 30" in banker.press("See what", reason="Misread").text
    # A second thought is shown afresh, and not booked.
    shown = banker.press("Book", **{"0-6": "6"}).text
    assert "6s scored 12 → 36" in shown and "Ann: payout 20 → 0" in shown
    assert club.balance(ann) == 110
    book = banker.page.fill("Book")
    for _ in range(2):
        shown = banker.send(book).text
        assert "Misread" in shown and "6s scored 12 → 36" in shown and "payout 20 → 0" in shown
    assert club.balance(ann) == 90
    assert "6s scored 12 → 36" in visit(ann).get("/games/1/replay").text


def test_the_night_waits_for_a_game_with_real_dice(club, visit, scorer):
    banker = visit(club.banker)
    scorer.press("Start")
    assert "Game 1 is not over" in banker.get("/nights/1/close").text
    assert "Close the night" not in [each.text for each in banker.page.document.all("button")]
    assert banker.post("/nights/1/close", opening_float="0", counted="100100").status == 409
    banker.press("Void the game", at="/house/games/1/void", reason="Lost a die")
    closed = banker.press("Close the night", at="/nights/1/close", counted="100100")
    assert "Lost a die" in closed.text
    assert "No new games" in banker.get("/house").text
    assert "No new games" not in banker.press("Open the doors").text


def paper(scorer, scores, seat=1, **more):
    cells = {f"score_{point}": each for point, each in zip("123456h", scores.split(), strict=True)}
    return scorer.get(f"/desk/games/1/sheets/{seat}").fill("Enter the sheet", **cells, **more)


def test_whole_sheets_are_typed_from_paper_and_count_once(club, scorer, ann):
    scorer.press("Start")
    assert "only when every player" in scorer.send(paper(scorer, "1 2 3 4 5 6 0", seat=0)).text
    form = paper(scorer, "3 6 9 12 15 18 20", total="83")
    assert "total of 83" in scorer.send(form).notices
    assert "already done" in scorer.send(form).notices
    assert "no dice could" in scorer.send(paper(scorer, "0 0 0 0 0 0 0", seat=0)).text
    scorer.send(paper(scorer, "0 2 3 4 10 12 0", seat=0))
    assert len(club.game(1).scored) == 14
    late = paper(scorer, "0 0 0 0 0 0 0")
    scorer.press("Confirm and pay", at="/desk/games/1")
    assert "This game is over" in scorer.send(late).text
    assert club.balance(ann) == 110


def test_a_sheet_with_a_slip_enters_nothing_and_keeps_what_was_typed(club, scorer):
    scorer.press("Start")
    page = scorer.send(paper(scorer, "3 x 9 13 15 96 1"))
    assert [point for point in "123456h" if page.error_beside(f"score_{point}")] == list("246h")
    assert [page.typed_in(f"score_{point}") for point in "124"] == ["3", "x", "13"]
    page = scorer.send(paper(scorer, "3 6 9 12 15 18 0", total="64"))
    assert "add up to 63" in page.error_beside("total")
    assert not club.game(1).seats[0].sheet.frames


def test_a_stale_sheet_replaces_another_only_when_sent_again(club, scorer):
    scorer.press("Start")
    stale = paper(scorer, "3 6 9 12 15 18 0")
    scorer.send(frame(scorer, "4", 2))
    assert "has changed" in scorer.send(stale).text
    assert club.game(1).seats[0].sheet.total == 8
    scorer.press("Enter the sheet")
    assert (club.game(1).seats[0].sheet.total, len(club.game(1).scored)) == (63, 7)


def test_the_printed_sheet_filled_in_as_it_says_is_typed_back_and_read_the_same(
    club, visit, scorer
):
    printed = scorer.get("/desk/score-sheets")
    heads = [head.text for head in printed.document.all("thead")[0].all("th")][1:]
    # The scorer follows the paper's own examples, for three of every number and a made H.
    for_three_fours = int(re.search(r"three 4s are (\d+)", printed.text)[1])
    written = {head: for_three_fours * int(head) // 4 for head in heads if head.isdigit()}
    written["H"] = int(re.search(r"H is a straight, and scores (\d+)", printed.text)[1])
    written["Total"] = sum(written.values())

    scorer.press("Start", at="/desk/games/1")
    for seat in (1, 0):
        form = scorer.get(f"/desk/games/1/sheets/{seat}")
        names = [box["name"] for box in form.document.all("input", inputmode="numeric")]
        typed = {name: str(written[head]) for name, head in zip(names, heads, strict=True)}
        shown = scorer.press("Enter the sheet", **typed)
    assert club.game(1).seats[0].sheet.frames == (*((point, 3) for point in "123456"), ("H", 1))
    row = [str(written[head]) for head in heads]
    assert [
        cell.text for cell in shown.document.one("table", **{"class": "sheets"}).all("td")
    ] == row * 2
    scorer.press("Confirm and pay")
    correcting = visit(club.banker).get("/desk/games/1/correct").document
    assert [each.text for each in correcting.all("option", selected="")] == row[:-1] * 2


def test_a_correction_that_reorders_the_banks_frames_shows_only_what_changed(club, visit, scorer):
    scorer.press("Start")
    for seat in (1, 0):
        scorer.send(paper(scorer, "2 4 6 8 10 12 0", seat=seat))
    scorer.press("Confirm and pay")
    banker = visit(club.banker)
    shown = banker.press("See what", at="/desk/games/1/correct", reason="Misread", **{"0-1": "1"})
    changes = [each.text for each in shown.document.one("main").one("form").all("b")]
    assert [each for each in changes if "The bank" in each] == ["The bank: 1s scored 2 → 1"]
    banker.press("Book")
    assert club.game(1).bank_sheet.total == 41
