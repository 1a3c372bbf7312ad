"""Banks in which every control can be found, and what people would type there."""

import os
from datetime import timedelta

from bank.accounts import Role
from bank.accounts.cards import issue_cards
from bank.accounts.duty import issue_desk_code
from bank.accounts.logins import issue_token
from bank.accounts.people import issue_code
from bank.cashier import queue
from bank.cashier.joining import join
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit
from bank.games.clock import beat
from bank.games.entering import Entrant, enter, start_game
from bank.games.friends import host_game
from bank.games.holds import decline
from bank.games.playing import make_move
from bank.games.real_dice import confirm_sheets, enter_frame
from bank.games.tablets import issue_tablet_code
from bank.members.enrolling import enrol
from bank.members.reviewing import Member
from bank.nights.closing import set_last_games, stop_new_games
from bank.ops.setup import setup_token
from bank.rules import FrameResult, Point
from bank.rules.move import parse_move
from tests.support.club import ALWAYS_HELD, ALWAYS_TRIPLES, NEVER_FALLS, PASSWORD, POT, START, Club
from tests.support.sheets import begin_season

# By the field's name. A field that is not named here is left as it was drawn.
ANSWERS = {
    "amount": "20",
    "counted": "100000",
    "crowd": "40",
    "daily_loss": "500",
    "days": "3",
    "name": "Fay",
    "old_password": PASSWORD,
    "password": "another cup of dice",
    "reason": "A slip of the finger",
    "title": "The Crown",
    "wifi_name": "The Crown",
}
ANSWERS_BY_ROUTE = {
    "backups.show": {"folder": os.environ["XDG_STATE_HOME"]},
    "sign_in.sign_in": {"name": "Ann", "password": PASSWORD},
    "sign_in.use_code": {"name": "Di"},
    "duty.open_the_desk": {"name": "Cy"},
    "house.jackpot": {"to": "house"},
    "lab.bring_in": {"pasted": "Total\tOdds\n90+\t3 to 1"},
    "people.person": {"role": "cashier"},
    "member_import.bring_in": {"pasted": "Name,Chips\nGus,20"},
    "scoring.correct": {"1-1": "4"},
    "scoring.whole_sheet": {f"score_{point}": "0" for point in "123456h"},
    "tables.invite": {"invited": "Bob\nDi"},
    "tables.reprice": {"odds": "2"},
}


def new_bank(store):
    """Each scene gives the names of its people, with the address at which each begins."""
    with store.read() as session:
        return [(None, f"/set-up/{setup_token(session)}")]


def busy_night(store):
    club = _selling_chips(store)
    ann, bob, cy, di = (club.player(name, 1000) for name in ("Ann", "Bob", "Cy", "Di"))
    club.player("Eve", 0)
    club.person("Cass", Role.CASHIER)
    club.person("Audrey", Role.AUDITOR)
    club.do(issue_token, ann, "Bot", club.now)
    for player, is_buy_in in ((ann, True), (bob, True), (cy, False)):
        club.do(queue.ask, is_buy_in, 50, player, club.now)

    club.play(club.table(name="Corner table"), ann)
    generous = club.table(ALWAYS_HELD, "Held")
    club.play(generous, ann)
    club.play(generous, bob)
    declined = club.play(generous, ann).id
    club.do(decline, declined, ann.id, "A die fell off the table", club.banker, club.now)
    for moves in ([], ["throw"], ["throw", "declare H"]):
        game = club.enter(club.table(name=f"After {len(moves)} moves"), ann)
        for step, move in enumerate(moves):
            club.do(make_move, game, step, parse_move(move), ann, club.now)
    for name, seats, seconds in (("Gathering pot", 3, 600), ("Running pot", 2, 0)):
        pot = club.table(POT, name, seats=seats, turn_seconds=seconds)
        club.enter(pot, ann)
        club.enter(pot, bob)

    club.table(POT, "By invitation", seats=2, invited=[bob.id, cy.id])
    hosted = club.do(host_game, club.table(POT, "Open pot", seats=3), bob, club.now)
    club.do(enter, hosted.id, Entrant(bob, 10), bob, club.now)
    offered = club.offer(hosted.table.id, ann)

    _real_dice(club, "Paid", [di], frames=7, is_confirmed=True)
    _real_dice(club, "To confirm", [bob], frames=7)
    _real_dice(club, "Scoring", [cy], frames=3)
    _real_dice(club, "Seating", [bob, cy])
    code = club.do(issue_code, di.id, club.banker, club.now)
    club.do(set_last_games, timedelta(hours=12), club.banker, club.now)
    names = (None, "Ann", "Cass", "Audrey", "Banker")
    link = ("Ann", f"/join/{hosted.id}/{hosted.invite_code}")
    fee_page = ("Ann", f"/games/{offered}")
    return [(None, f"/code?name=Di&code={code}"), *((name, "/") for name in names), link, fee_page]


def closing_time(store):
    club = _selling_chips(store)
    club.do(revise_settings, {"chip_value": "1"}, club.banker, START)
    club.play(club.table(), club.player("Ann"))
    club.play(club.table(NEVER_FALLS, "Snowball"), club.player("Bob"))
    club.lend_tablet(club.table(name="Passed round"))
    begin_season(club, "points")
    club.do(stop_new_games, True, club.banker, club.now)
    code = club.do(issue_desk_code, club.player("Cy").id, club.banker, club.now)
    hal, _ = (club.do(join, name, None, club.now) for name in ("Hal", "Ida"))
    [card] = club.do(issue_cards, [hal.id], club.banker, club.now)
    club.do(enrol, [Member(1, "Jo", 20)], Method.CASH, club.banker, club.now)
    # The clock goes back, so that House asks about it.
    club.do(deposit, Transfer(None, 1), club.banker, club.now + timedelta(days=3650))
    club.do(beat, club.now)
    doors = (f"/duty?name=Cy&code={code}", f"/card?code={card.code}")
    return [("Banker", "/"), *((None, door) for door in doors)]


def tablet_table(store):
    club = Club(store)
    table = club.table(POT, "Tablet pot", seats=2, turn_seconds=0)
    club.lend_tablet(table)
    for name in ("Wal", "Kin"):
        club.seat(table, club.walk_in(name))
    code = club.do(issue_tablet_code, table, club.banker, club.now)
    return [(None, f"/tablet/join/{code}")]


SCENES = (busy_night, closing_time, tablet_table, new_bank)


def _selling_chips(store):
    club = Club(store)
    club.do(revise_settings, {"chips": "sold"}, club.banker, START)
    return club


def _real_dice(club, name, players, frames=0, is_confirmed=False):
    table = club.table(ALWAYS_TRIPLES, name, uses_real_dice=True, seats=3)
    for player in players:
        game = club.offer(table, player)
        club.do(enter, game, Entrant(player, 10), club.banker, club.now)
    if frames:
        club.do(start_game, game, club.banker, club.now)
    for point in list(Point)[:frames]:
        result = FrameResult(point, 1)
        club.do(enter_frame, game, club.game(game).version, 1, result, club.banker, club.now)
    if is_confirmed:
        club.do(confirm_sheets, game, club.game(game).version, club.banker, club.now)
