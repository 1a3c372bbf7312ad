"""An honest night with every kind of entry, and ways to tamper with it."""

from dataclasses import replace
from decimal import Decimal
from types import SimpleNamespace

import orjson
from sqlalchemy import text

from bank import ledger
from bank.accounts import Role
from bank.accounts.duty import end_duty, issue_desk_code
from bank.accounts.membership import erase, rename
from bank.accounts.people import issue_code
from bank.backups.create import Destination, note_backup
from bank.cashier.merging import merge
from bank.cashier.other_money import Payment, Purpose, book_money
from bank.cashier.reversals import correct_amount, reverse
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.games.entering import Entrant, enter, leave, start_game
from bank.games.holds import decline, release
from bank.games.real_dice import confirm_sheets, correct_sheets, enter_frame
from bank.games.settling import void_game
from bank.ledger import Draft, EntryKind
from bank.ledger.journal import head
from bank.nights.cash_box import Count, cash_taken, close_night, get_night, summarise_night
from bank.nights.closing import stop_new_games
from bank.rules import FrameResult, Point
from bank.tables.jackpots import move_jackpot
from tests.support.club import ALWAYS_HELD, ALWAYS_TRIPLES, BEAT_THE_BANK, POT

# Four of each number make 84, and each further six adds 6.
BY_THE_SIXES = 'name = "Sixes"\nkind = "pay-table"\n[pays]\n"90+" = "2 to 1"\n'
JACKPOT = """
name = "Jackpot"
kind = "pay-table"
approve_over = 60
fee = {min = 10, max = 10}
pays = {"90+" = "15 chips"}
jackpot = {total = "96+", start = 101, per_game = 4}
"""
LOCAL_RULES = """
name = "Local rules"
kind = "pay-table"
max_prize = 25
fee = {min = 10, max = 10}
rules = {holding = false, extra_straights = ["1-3-4-5-6", "1-2-4-5-6"]}
pays = {"0-29" = "12 chips", "30+" = "2 to 1"}
bonus = {hooligan = "25%"}
jackpot = {total = "0+", start = 7, per_game = 1}
"""
TIES_WIN = """
name = "Ties win"
kind = "beat-the-bank"
max_prize = 18
fee = {min = 10, max = 10}
bank = {odds = "evens", ties = "win"}
bonus = {hooligan = "50%", five = "15%"}
"""
LOW_POT = POT + 'wins = "lowest"\nadded = 51\n'
ERASED_NAME = "Zebedee Quill"


def play_a_night(club):
    banker, now = club.banker, club.now
    ann, bob, cy = (club.player(name, 500) for name in ("Ann", "Bob", "Cy"))
    mistake = club.do(withdraw, Transfer(ann.id, 30), banker, now)
    club.do(reverse, mistake.number, "Wrong player", banker, now)
    for move in (deposit, withdraw):
        typo = club.do(move, Transfer(bob.id, 70), banker, now)
        club.do(correct_amount, typo.number, 7, "Mistyped", banker, now, Method.CARD)
    won = club.play(club.table(ALWAYS_TRIPLES), ann).id

    held = club.table(ALWAYS_HELD)
    club.do(release, club.play(held, ann).id, banker, now)
    club.do(decline, club.play(held, bob).id, bob.id, "Under age", banker, now)

    pot = club.table(POT, seats=2)
    club.enter(pot, ann, 25, "first")
    club.finish(club.enter(pot, bob, 25, "second"))

    trio = club.table(BEAT_THE_BANK, seats=3)
    game = club.enter(trio, cy, seed="gone")
    club.enter(trio, ann, seed="stays")
    club.do(leave, game, cy.id, cy, now)
    club.enter(trio, bob, seed="joins")
    club.enter(trio, cy, 20, seed="back")
    club.move(game)
    club.do(void_game, game, "Fire alarm", banker, now)

    _play_with_real_dice(club, ann, bob)
    _play_for_a_jackpot(club, ann, bob)
    _play_by_local_rules(club, ann, bob, cy)
    _tidy_the_members(club, ann, cy)
    _close_up(club, ann)

    club.do(void_game, club.offer(held, cy), "Nobody paid", banker, now)
    club.enter(held, cy)
    return SimpleNamespace(ann=ann, bob=bob, won=won, games=17)


def seat_for_real_dice(club, odds, *players):
    return seat_at(club, club.table(odds, seats=len(players), uses_real_dice=True), *players)


def seat_at(club, table, *players):
    game = club.offer(table, players[0])
    for player in players:
        club.do(enter, game, Entrant(player, 10, None), club.banker, club.now)
    return game


def score(club, game, *sixes):
    """Each seat makes four of every number but the six, and misses H."""

    def fill_in(session):
        version = club.game(game).version
        for seat, count in enumerate(sixes, 1):
            for point in Point:
                result = FrameResult(point, {Point.H: 0, Point("6"): count}.get(point, 4))
                enter_frame(session, game, version, seat, result, club.banker, club.now)
                version += 1
        confirm_sheets(session, game, version, club.banker, club.now)

    club.store.write(fill_in)
    return game


def correct(club, game, sixes, by=None):
    counts = {(1, Point("6")): sixes}
    club.do(correct_sheets, game, counts, "Misread", by or club.banker, club.now)


def note_a_restore(club):
    def post(session):
        books = ledger.lock(session, club.now)
        return books.post(Draft(EntryKind.RESTORE, data={"backup_ends": head(session)[0]}), None)

    return club.store.write(post)


def _play_with_real_dice(club, ann, bob):
    """Game 6 pays 0, then 30, then 0. In game 7 the two shares of a pot change hands."""
    single = score(club, seat_for_real_dice(club, BY_THE_SIXES, ann), 4)
    correct(club, single, 5)
    correct(club, single, 3)
    correct(club, score(club, seat_for_real_dice(club, POT, ann, bob), 2, 3), 4)
    club.do(void_game, seat_for_real_dice(club, BY_THE_SIXES, bob), "No cup", club.banker, club.now)


def _play_for_a_jackpot(club, ann, bob):
    """Game 9 misses. Both win game 10, and Bob's share is declined. Game 11 takes what is left.
    Game 9 is corrected to a win, which the house must make up, and back; then game 11 to a miss."""
    banker, now = club.banker, club.now
    table = club.table(JACKPOT, seats=2, uses_real_dice=True)
    missed = score(club, seat_at(club, table, ann, bob), 4, 5)
    shared = score(club, seat_at(club, table, ann, bob), 6, 6)
    club.do(decline, shared, bob.id, "Loaded dice", banker, now)
    club.do(release, shared, banker, now)
    swept = score(club, seat_at(club, table, ann, bob), 7, 4)
    correct(club, missed, 6)
    correct(club, missed, 4)
    correct(club, swept, 4)
    other = club.table(LOCAL_RULES, "Local table")
    club.do(move_jackpot, table, other, 5, "The table is closing", banker, now)
    club.do(move_jackpot, table, None, 1, "The odd chip", banker, now)
    club.play(other, ann)
    club.do(void_game, club.enter(other, bob), "Wrong table", banker, now)


def _play_by_local_rules(club, ann, bob, cy):
    club.play(club.table(TIES_WIN), ann)
    pot = club.table(LOW_POT, seats=3)
    game = club.enter(pot, cy)
    club.do(leave, game, cy.id, cy, club.now)
    club.enter(pot, cy)
    club.enter(pot, ann)
    club.do(leave, game, cy.id, cy, club.now)
    club.enter(pot, bob)
    club.do(start_game, game, bob, club.now)
    club.finish(game)
    club.do(void_game, club.enter(pot, cy), "Nobody came", club.banker, club.now)


def _tidy_the_members(club, ann, cy):
    """Cy's second account is merged, and a buy-in of its is reversed. Then Cy works the desk."""
    banker, now = club.banker, club.now
    twin = club.player("Cyrl", 40)
    club.do(rename, twin.id, "Cyril", banker, now)
    twice = club.do(deposit, Transfer(twin.id, 15), banker, now)
    club.do(merge, twin.id, cy.id, "Signed up twice", banker, now)
    club.do(reverse, twice.number, "Booked twice", banker, now)
    club.do(issue_desk_code, cy.id, banker, now)
    club.do(deposit, Transfer(ann.id, 12), replace(cy, role=Role.CASHIER), now)
    club.do(end_duty, cy.id, banker, now)


def _close_up(club, ann):
    banker, now = club.banker, club.now
    club.do(issue_code, ann.id, banker, now)
    leaver = club.player(ERASED_NAME, 0)
    slip = club.do(deposit, Transfer(leaver.id, 5), banker, now)
    undone = club.do(reverse, slip.number, f"{ERASED_NAME.upper()} never paid", banker, now)
    club.do(erase, leaver.id, banker, now, [undone.number])
    club.do(revise_settings, {"chip_value": Decimal(1)}, banker, now)
    _book_other_money(club)
    # The second box is out by less than a chip.
    for number, over in enumerate((Decimal(-7), Decimal("0.20")), 1):
        taken = cash_taken(club.read(summarise_night, club.read(get_night, number)), None)
        count = Count(Decimal(50), 50 + taken + over, "Miscounted", "Takings banked")
        closing = club.do(close_night, number, count, banker, now)
        club.do(reverse, closing.number - 1, "Counted again", banker, now)
    club.do(stop_new_games, False, banker, now)
    club.do(note_backup, Destination.DOWNLOAD, banker, now)
    note_a_restore(club)


def _book_other_money(club):
    """The box gains 500 + 15 - 42.50 - 300."""
    banker, now = club.banker, club.now
    for payment in (
        Payment(Purpose.DONATION, Decimal(500), note="The jar"),
        Payment(Purpose.TICKET, Decimal(15)),
        Payment(Purpose.TICKET, Decimal(30), Method.CARD),
        Payment(Purpose.EXPENSE, Decimal("42.50"), note="Pizza"),
        Payment(Purpose.BANKED, Decimal(300)),
        Payment(Purpose.DONATION, Decimal(50)),
    ):
        last = club.do(book_money, payment, banker, now)
    club.do(reverse, last.number, "Counted with the jar", banker, now)


def journal_of(club):
    """Each entry's fields, with its record or None."""
    query = (
        "SELECT e.body, r.body FROM entries e LEFT JOIN records r ON r.entry = e.number "
        "ORDER BY e.number"
    )
    rows = club.read(lambda session: session.execute(text(query)).all())
    return [(orjson.loads(body), record and orjson.loads(record)) for body, record in rows]


def tamper(store, statement):
    """As the owner of a test's own database, who can take its triggers off."""

    def change(session):
        run = session.connection().exec_driver_sql
        if store.is_sqlite:
            for (name,) in run("SELECT name FROM sqlite_master WHERE type = 'trigger'").all():
                run(f"DROP TRIGGER {name}")
        else:
            run("DROP FUNCTION IF EXISTS refuse_change CASCADE")
        assert run(statement).rowcount > 0

    store.write(change)
