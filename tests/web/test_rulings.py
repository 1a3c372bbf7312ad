import pytest

from bank.accounts.people import account_named
from bank.cashier.transfers import Transfer, deposit
from tests.audit.night import BY_THE_SIXES
from tests.support.books import checked_journal, entries_of
from tests.support.club import ALWAYS_HELD
from tests.support.sheets import score_game


@pytest.fixture
def ann(club):
    return club.player()


def test_a_held_payout_is_released_once(club, visit, ann):
    game = club.play(club.table(ALWAYS_HELD), ann).id
    phone, banker = visit(ann), visit(club.banker)
    assert "waits for the banker" in phone.get(f"/games/{game}").text
    assert club.balance(ann) == 90
    late = banker.get(f"/house/games/{game}/decline/{ann.id}").fill("Decline", reason="Too late")
    first, second = (banker.get("/house").fill("Release") for _ in range(2))
    assert "is paid" in banker.send(first).notices
    assert "not waiting" in banker.send(second).notices
    assert "it was released" in banker.send(late).notices
    assert "You win 30 chips" in phone.get(f"/games/{game}").text
    assert club.balance(ann) == 120


def test_each_held_win_has_its_own_release_and_only_its_player_is_told(club, visit, ann):
    bob, banker = club.player("Bob"), visit(club.banker)
    game = score_game(
        club, club.table(ALWAYS_HELD, uses_real_dice=True, seats=2), {ann: 30, bob: 40}
    )
    assert "not waiting" in banker.post(f"/house/games/{game}/release").notices
    first, again = (banker.get("/house").fill("Release to Bob") for _ in range(2))
    assert "Bob is paid 30 chips" in banker.send(first).notices
    assert "it was released" in banker.send(again).notices
    assert (club.balance(ann), club.balance(bob)) == (90, 120)
    phones = visit(ann), visit(bob)
    news = [phone.get("/lobby").document.one(id="news").text for phone in phones]
    assert not news[0] and "released your payout" in news[1] and "You win 30 chips" in news[1]
    assert not phones[1].press("OK").document.one(id="news").text


def test_a_correction_says_whose_held_wins_it_would_pay(club, visit, ann):
    bob, banker = club.player("Bob"), visit(club.banker)
    game = score_game(
        club, club.table(ALWAYS_HELD, uses_real_dice=True, seats=2), {ann: 30, bob: 40}
    )
    shown = banker.press("See", at=f"/desk/games/{game}/correct", reason="Misread", **{"1-6": "2"})
    assert "Bob: no longer held, and paid 30" in shown.text and club.balance(bob) == 90
    banker.press("Book")
    assert club.balance(bob) == 120


def test_a_player_is_told_when_a_correction_changes_their_payout(club, visit, ann):
    game = score_game(club, club.table(BY_THE_SIXES, uses_real_dice=True), {ann: 3})
    banker, before = visit(club.banker), club.balance(ann)
    sheet = {f"1-{point}": "5" for point in "123456"}
    banker.press("See", at=f"/desk/games/{game}/correct", reason="Wrong row", **sheet)
    banker.press("Book")
    news = visit(ann).get("/lobby").document.one(id="news").text
    assert f"payout is now {club.balance(ann) - before} chips" in news and "Wrong row" in news


@pytest.mark.parametrize("ruling", ["Decline", "Void"])
def test_a_ruling_needs_a_reason_which_the_player_sees(club, visit, ann, ruling):
    game = club.enter(club.table(ALWAYS_HELD), ann)
    path = f"/house/games/{game}/void"
    if ruling == "Decline":
        club.finish(game)
        path = f"/house/games/{game}/decline/{ann.id}"
    phone, banker = visit(ann), visit(club.banker)
    again = banker.get(path).fill(ruling, reason="Again")
    assert banker.press(ruling, at=path, reason=" ").error_beside("reason")
    assert club.balance(ann) == 90
    banker.press(ruling, reason="The lights went out")
    for each in (f"/games/{game}", "/statement"):
        assert "The lights went out" in phone.get(each).text
    for page in (banker.send(again), banker.get(path)):
        assert page.path == f"/games/{game}" and ruling[1:].lower() in page.notices
    assert club.balance(ann) == 100


def test_a_deposit_is_reversed_once_with_a_reason_which_the_player_sees(club, visit, ann):
    banker, path = visit(club.banker), f"/journal/{entries_of(club.store, 'deposit')[-1]['number']}"
    second = banker.get(path).fill("Reverse", reason="Again")
    assert banker.press("Reverse", at=path).error_beside("reason")
    banker.press("Reverse", reason="Meant for Bo")
    assert "already reversed" in banker.send(second).text
    assert "Meant for Bo" in visit(ann).get("/statement").text
    assert club.balance(ann) == 0


def test_reversing_spent_chips_names_the_shortfall(club, visit, ann):
    path = f"/journal/{entries_of(club.store, 'deposit')[-1]['number']}"
    banker = visit(club.banker)
    banker.get(path)
    club.enter(club.table(), ann)
    page = banker.press("Reverse", reason="Mistyped")
    assert "10 short" in page.text and page.typed_in("reason") == "Mistyped"
    assert club.balance(ann) == 90


def test_awkward_names_and_reasons_stay_text(club, visit):
    typed = '=1+1 <i id=x>x</i> a"; b\n{{ 7*7 }}'
    shown = typed.replace("\n", " ")
    phone, banker = visit(), visit(club.banker)
    club.odds()
    pages = [
        banker.press("Open the table", at="/house/tables/new", name=typed),
        phone.press("Sign up", at="/sign-up", name=typed, password="246810"),
    ]
    club.do(deposit, Transfer(club.read(account_named, typed).id, 10), club.banker, club.now)
    pages.append(phone.pay())
    game = phone.page.path
    pages += [banker.get("/house"), banker.get("/desk")]
    banker.press("Void", at=f"/house{game}/void", reason=typed)
    entry = f"/journal/{len(checked_journal(club.store))}"
    pages += [phone.get(game), phone.get("/statement"), banker.get("/journal"), banker.get(entry)]
    pages.append(banker.press("Save", at="/settings", title=typed))
    for page in pages:
        assert shown in page.document.text, page.path
        assert "<i id=x>" not in page.html, page.path
