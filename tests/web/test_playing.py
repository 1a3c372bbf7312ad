from base64 import b64encode

import pytest

from tests.support.books import checked_journal, entries_of

BAD_AMOUNTS = ["-5", "0", "1.5", "1e3", "NaN", "true", str(10**30), "", "1,00", '"><b>']


def game_at(page):
    return int(page.path.rpartition("/")[2])


def test_pay_tapped_twice_is_one_fee_and_says_so(club, visit):
    club.table()
    ann = club.player()
    phone = visit(ann)
    form = phone.press("Play here", at="/lobby").fill("Pay", fee="10")
    first, second = phone.send(form), phone.send(form)
    assert (second.status, second.path) == (200, first.path)
    assert (first.notices, second.notices[:30]) == ("", "That was already done at 19:00")
    assert phone.next_move()
    assert (len(entries_of(club.store, "fee")), club.balance(ann)) == (1, 90)


@pytest.mark.parametrize("place", ["fee", "desk", "bankroll"])
def test_a_bad_amount_is_explained_kept_and_moves_nothing(club, visit, place):
    ann = club.player()
    person, path, field, buttons = {
        "fee": (ann, f"/games/{club.offer(club.table(), ann)}", "fee", ["Pay"]),
        "desk": (club.banker, f"/desk/players/{ann.id}", "amount", ["Buy in", "Cash out"]),
        "bankroll": (club.banker, "/house/bankroll", "amount", ["Add", "Take out"]),
    }[place]
    visitor, before = visit(person), checked_journal(club.store)
    visitor.get(path)
    for button in buttons:
        for amount in BAD_AMOUNTS:
            page = visitor.press(button, **{field: amount})
            assert (page.status, page.typed_in(field)) == (422, amount)
            assert "whole number" in page.error_beside(field)
    assert checked_journal(club.store) == before


def test_a_fee_beyond_the_players_chips_can_be_corrected(club, visit):
    club.table()
    ann = club.player(chips=5)
    phone = visit(ann)
    assert "only 5 left" in phone.pay(10).error_beside("fee")
    phone.press("Pay", fee="5")
    assert phone.next_move() and club.balance(ann) == 0


def test_one_form_cannot_deposit_and_then_withdraw(club, visit):
    ann, banker = club.player(chips=0), visit(club.banker)
    page = banker.get(f"/desk/players/{ann.id}")
    banker.send(page.fill("Buy in", amount=" 1,000 "))
    assert "already sent" in banker.send(page.fill("Cash out", amount=" 1,000 ")).text
    assert club.balance(ann) == 1000


def test_a_second_tab_sees_the_same_dice_and_its_stale_move_is_refused(club, visit):
    club.table()
    ann = club.player()
    phone, laptop = visit(ann), visit(ann)
    laptop.get(phone.pay().path)
    thrown = phone.press("Throw")
    caught_up = laptop.press("Throw")
    assert "moved on" in caught_up.notices
    assert caught_up.document.one(id="seat").text == thrown.document.one(id="seat").text
    assert club.game(game_at(thrown)).seats[0].step == 1


def test_nobody_moves_for_another_player(club, visit):
    game = club.enter(club.table(), club.player())
    page = visit(club.player("Bo")).post(f"/games/{game}/moves", step="0", move="throw")
    assert "no seat" in page.notices
    assert club.game(game).seats[0].step == 0


def test_the_seed_is_in_no_page_until_the_game_is_over(club, visit, caplog):
    ann = club.player()
    game = club.offer(club.table(), ann)
    seed, path = club.game(game).server_seed, f"/games/{game}"
    phone, banker = visit(ann), visit(club.banker)
    pages = [phone.get(path), phone.press("Pay")]
    pages += [phone.get(each) for each in ("/lobby", "/statement", f"{path}/record.json")]
    entry = f"/journal/{len(checked_journal(club.store))}"
    for each in (path, f"{path}/record.json", "/house", "/journal", entry, f"/house{path}/void"):
        pages.append(banker.get(each))
    phone.get(path)
    pages += phone.play_to_the_end()[:-1]
    seen = caplog.text + "".join(f"{page.headers}{page.html}" for page in pages)
    for spelling in (seed.hex(), b64encode(seed).decode(), repr(seed)[2:-1]):
        assert spelling not in seen
    assert seed.hex() in phone.get(f"{path}/record.json").html
    assert club.balance(ann) == 90 + club.game(game).seats[0].payout
