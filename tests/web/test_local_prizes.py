"""Local rules and prizes, as players, scorers and the banker meet them."""

import pytest

from bank import ledger
from bank.accounts.logins import issue_token
from bank.games.playing import make_move
from bank.games.topics import versions_of
from bank.odds import read_odds
from bank.odds.solver import best_return, pricing
from bank.rules import parse_move
from bank.tables.managing import reprice_table, set_table_open
from bank.web.context import service
from bank.web.views import figures
from tests.support.club import BEAT_THE_BANK, NEVER_FALLS, POT, SATURDAY
from tests.support.databases import on_both_databases
from tests.support.sheets import begin_season

HEAD = 'name = "Local"\nkind = "pay-table"\n'
CAPPED = (
    f"{HEAD}max_prize = 300\nfee = {{ min = 5, max = 50 }}\n"
    '[pays]\n"75-84" = "40 chips"\n"85-104" = "3 to 1"\n"105+" = "25 to 1"\n'
)
ALWAYS_FALLS = f'{HEAD}[pays]\n"0+" = "evens"\n[jackpot]\ntotal = "0+"\nstart = 200\nper_game = 3\n'
LOW_POT = POT + 'wins = "lowest"\nadded = 200\n'


@pytest.fixture
def ann(club):
    return club.player("Ann", 1000)


def rows(page):
    return [
        [cell.text for cell in row.all("th") + row.all("td")] for row in page.document.all("tr")
    ]


def fee_page(club, visit, player, text, **plan):
    return visit(player).get(f"/games/{club.offer(club.table(text, **plan), player)}")


def test_a_fixed_prize_and_a_cap_are_shown_in_chips(club, visit, ann):
    club.table(CAPPED)
    phone = visit(ann)
    phone.press("Play here", at="/lobby")
    page = phone.press("Show what my fee would pay", fee="20")
    assert rows(page)[1:] == [
        ["105+", "25 to 1", "300"],
        ["85–104", "3 to 1", "80"],
        ["75–84", "40 chips", "40"],
        ["Any win", "at most 300 chips"],
    ]
    assert f"At a fee of 20: {best_return(read_odds(CAPPED), 20):.1%} back." in page.text


def test_the_return_is_given_for_any_fee_of_the_table_and_no_other(club, visit, ann):
    path, phone = f"/games/{club.offer(club.table(CAPPED), ann)}/return?fee=", visit(ann)
    assert phone.get(path + "37").html.endswith(f"{best_return(read_odds(CAPPED), 37):.1%} back.")
    for fee in ("", "4", "51", "-1", "ten", "9" * 5000):
        assert phone.get(path + fee).html == "That is not a fee at this table."


def test_the_return_at_a_fee_is_in_whole_chips(club, visit, ann):
    odds = f'{HEAD}max_prize = 1000\n[pays]\n"0+" = "1 to 2"\n'
    path, phone = f"/games/{club.offer(club.table(odds), ann)}/return?fee=", visit(ann)
    shown = [phone.get(f"{path}{fee}").html.split()[-2] for fee in (1, 2, 3, 1000)]
    assert shown == ["100.0%", "150.0%", "133.3%", "100.0%"]


def test_the_lobby_shows_a_range_and_solves_nothing_when_refreshed(club, visit, ann, monkeypatch):
    club.table(CAPPED)
    odds, phone = read_odds(CAPPED), visit(ann)
    shown = f"{best_return(odds, 50) * 100:.1f}–{best_return(odds, 5):.1%} back"
    assert shown in phone.get("/lobby").text
    monkeypatch.setattr("bank.tables.publishing.best_return", None)
    assert shown in phone.get("/lobby").text


def test_a_plain_bet_on_h_speaks_of_no_totals(club, visit, ann):
    page = fee_page(club, visit, ann, HEAD + '[bonus]\nhooligan = "150%"\n')
    assert "Your total does not matter" in page.text
    assert "A straight (H) pays 15 chips." in visit(ann).get(f"/games/{club.enter(1, ann)}").text


def test_against_the_bank_every_local_rule_is_told(club, visit, ann):
    odds = BEAT_THE_BANK.replace("push", "win") + (
        '[bonus]\nhooligan = "50%"\n[rules]\nholding = false\nextra_straights = ["1-3-4-5-6"]\n'
    )
    for page in (fee_page(club, visit, ann, odds), visit(ann).get("/odds/1/wall")):
        for words in ("win or lose", "For H it keeps nothing", "1-3-4-5-6"):
            assert words in page.text
        assert rows(page)[2][:2] == ["Exactly 5 above", "evens"]
        assert "one each of 2" not in page.text


def test_without_holding_all_five_are_thrown_again(club, visit, ann):
    game = club.enter(club.table(SATURDAY + "[rules]\nholding = false\n"), ann)
    for step, move in enumerate(["throw", "declare H"]):
        club.do(make_move, game, step, parse_move(move), ann, club.now)
    text = visit(ann).get(f"/games/{game}").text
    assert "Throw all five again for a straight." in text
    assert "Throw 5 dice" in text


@pytest.mark.parametrize(("least", "most", "fee"), [(1, 100, 10), (12, 100, 20), (1, 7, 7)])
def test_the_wall_sheet_picks_a_fee_that_rounding_does_not_touch(club, visit, least, most, fee):
    odds = f"{HEAD}fee = {{ min = {least}, max = {most} }}\n"
    odds += '[pays]\n"85+" = "5 to 2"\n[bonus]\nhooligan = "20%"\n'
    assert figures.telling_fee(read_odds(odds)) == fee
    text = visit(club.banker).get(f"/odds/{club.odds(odds)}/wall").text
    assert f"for a fee of {fee}." in text
    assert f"5 to 2 {fee * 7 // 2}" in text


def test_a_low_pot_is_ranked_upwards_and_its_result_adds_up(club, visit, ann):
    table, bob = club.table(LOW_POT, seats=2), club.player("Bob")
    club.enter(table, ann, 50)
    game = club.enter(table, bob, 50)
    while len({seat.sheet.total for seat in club.game(game).seats} - {0}) < 2:
        club.move(game)
    board = visit().get("/board").document.one(id="sheets").text
    leader, other = sorted(club.game(game).seats, key=lambda seat: seat.sheet.total)
    assert board.index(leader.name) < board.index(other.name)
    assert "for the lowest average total" in board
    assert (
        "The pot holds 300 chips. The lowest total wins." in visit(ann).get(f"/games/{game}").text
    )
    winner = min(club.finish(game).seats, key=lambda seat: seat.total)
    page = visit(winner.player).get(f"/games/{game}")
    assert "You came 1st of 2." in page.text
    assert [row[-1] for row in rows(page)[1:3]] == ["207", "88"]
    assert rows(page)[3:5] == [
        ["Kept by the house", "5"],
        ["The pot, with 200 added by the house", "300"],
    ]


def test_the_jackpot_is_seen_to_grow(club, visit, ann):
    table, phone = club.table(NEVER_FALLS), visit(ann)
    club.play(table, ann)
    game = club.offer(table, ann)
    for path in ("/lobby", "/board", f"/games/{game}"):
        assert "Jackpot 230" in phone.get(path).text
    assert "Jackpot 230" in phone.get(f"/games/{game}/paying").text
    assert "230 to be won" in visit(club.banker).get("/house").text


@on_both_databases
def test_only_a_jackpot_tables_game_is_news_in_the_lobby(club, visit, ann):
    plain, bob = club.table(), club.player("Bob")
    assert "jackpots" not in visit(bob).get("/lobby").document.one("main")["data-stream"]
    snowball = club.table(NEVER_FALLS, "Snowball")
    assert "lobby,jackpots" in visit(bob).get("/lobby").document.one("main")["data-stream"]
    for table, is_news in ((plain, False), (snowball, True), (plain, False)):
        before = club.read(versions_of, ["lobby,jackpots"])
        club.play(table, ann)
        assert (club.read(versions_of, ["lobby,jackpots"]) != before) is is_news


@on_both_databases
def test_a_jackpot_is_celebrated(club, visit, ann):
    game, phone = club.enter(club.table(ALWAYS_FALLS), ann), visit(ann)
    assert "This total pays 20 chips and the jackpot." in phone.get(f"/games/{game}").text
    club.finish(game)
    text = phone.get(f"/games/{game}").text
    for words in ("Jackpot!", "You win 223 chips!", "That includes the jackpot: 203 chips."):
        assert words in text
    assert "Jackpot! Ann with " in phone.get("/board").text


@pytest.mark.parametrize("why", ["the table is closed", "its odds now have no jackpot"])
def test_the_banker_moves_a_stranded_jackpot(club, visit, ann, why):
    old, new = club.table(NEVER_FALLS, "Old"), club.table(NEVER_FALLS, "New")
    club.play(old, ann)
    if "closed" in why:
        club.do(set_table_open, old, False, club.banker)
    else:
        club.do(reprice_table, old, club.odds(), club.banker, club.now)
    banker, path = visit(club.banker), f"/house/jackpots/{old}"
    assert f"30 chips that nobody can win, because {why}." in banker.get("/house").text
    assert "Choose where" in banker.press("Move the chips", at=path, reason="Closed").text
    assert banker.press("Move the chips", to=str(new), reason="").error_beside("reason")
    page = banker.press("Move the chips", to=str(new), reason="Closed", amount="31")
    assert "holds only 30" in page.error_beside("amount")
    form = banker.page.fill("Move the chips", to=str(new), amount="20")
    assert "220 to be won" in banker.send(form).text
    assert "already done" in banker.send(form).notices
    bankroll = club.balance(ledger.HOUSE)
    page = banker.press("Move the chips", at=path, to="house", reason="For the raffle")
    assert "cannot be won" not in page.text
    assert club.balance(ledger.HOUSE) == bankroll + 10
    assert "no chips to move" in banker.get(path).notices


@pytest.mark.parametrize("way", ["page", "desk", "api"])
@pytest.mark.parametrize("chips", [1, 100])
def test_a_fee_is_priced_outside_the_transaction_that_takes_or_refuses_it(
    club, app, visit, monkeypatch, way, chips
):
    bob, table = club.player("Bob", chips), club.table(CAPPED, uses_real_dice=way == "desk")
    store, work_out, priced_while_writing = service(app).store, pricing.outlook, []

    def watched(*arguments):
        priced_while_writing.append(store._writers.locked())
        return work_out(*arguments)

    pricing._best_outlook.cache_clear()
    pricing._score_play_outlook.cache_clear()
    monkeypatch.setattr(pricing, "outlook", watched)
    if way == "page":
        visit(bob).post(f"/games/{club.offer(table, bob)}", fee="23", key="k", **{"for": bob.id})
    elif way == "desk":
        visit(club.banker).press("Add them", at="/desk/seat", name="Bob", fee="23")
    else:
        token = club.do(issue_token, bob, None, club.now)[1]
        path = f"/api/v1/games/{club.offer(table, bob)}/entries"
        app.test_client().post(path, json={"fee": 23}, headers={"Authorization": f"Bearer {token}"})
    assert priced_while_writing and not any(priced_while_writing)
    assert club.balance(bob) == (77 if chips == 100 else 1)


def test_a_cap_says_what_comes_on_top_of_it(club, visit, ann):
    odds = CAPPED + '[bonus]\nfive = "10%"\n[jackpot]\ntotal = "110+"\nstart = 500\nper_game = 1\n'
    capped = ["Any win", "at most 300 chips, besides the jackpot and bonuses"]
    assert capped in rows(fee_page(club, visit, ann, odds))


@pytest.mark.parametrize(
    ("fresh_dice", "told"), [("true", "Only five in one throw earn"), ("false", "No fresh dice.")]
)
def test_fresh_dice_are_told_in_one_sentence(club, visit, ann, fresh_dice, told):
    rules = f"[rules]\nfresh_dice = {fresh_dice}\nfresh_dice_at_once = true\n"
    text = fee_page(club, visit, ann, SATURDAY + rules).text
    assert told in text and text.count("fresh dice") == 1


def test_the_journal_names_the_end_of_the_fees_that_was_warned_of(club, visit):
    club.odds("max_prize = 100\nfee = { min = 5, max = 100 }\n" + BEAT_THE_BANK)
    text = visit(club.banker).get("/journal").text
    assert "warned of a return under 75% at the largest fee" in text


def test_a_shared_jackpot_is_not_given_one_players_total(club, visit, ann):
    table = club.table(ALWAYS_FALLS, seats=2)
    club.enter(table, ann)
    club.finish(club.enter(table, club.player("Bob")))
    assert visit().get("/board").document.one(id="big-win").text == "Jackpot! Ann & Bob"
    begin_season(club, "chips")
    assert "+226 in all" in visit().get("/board").text


def test_declining_a_jackpot_says_where_each_chip_goes(club, visit, ann):
    game, banker = (
        club.play(club.table("approve_over = 1\n" + ALWAYS_FALLS), ann),
        visit(club.banker),
    )
    page = banker.get(f"/house/games/{game.id}/decline/{ann.id}")
    assert "The jackpot gets back 3, and the other 210 go to the house." in page.text
    bankroll = club.balance(ledger.HOUSE)
    banker.press("Decline the win", reason="A cocked die")
    assert club.balance(ledger.HOUSE) == bankroll + 210
