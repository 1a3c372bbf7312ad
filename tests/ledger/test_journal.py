from datetime import timedelta

import pytest

from bank.cashier.transfers import Transfer, deposit
from bank.games.settling import void_game
from bank.ledger import EntryKind, player_account
from bank.ledger.journal import Filter, read_line, read_page
from bank.refusals import NotFound
from tests.support.club import START


def numbers(club, **chosen):
    return [line.entry.number for line in club.read(read_page, Filter(**chosen)).lines]


def test_pages_of_a_statement_neither_skip_nor_repeat_while_entries_arrive(club):
    ann = club.player(chips=1)
    top_up = (deposit, Transfer(ann.id, 1), club.banker, club.now)
    for _ in range(5):
        club.do(*top_up)
    statement = Filter(account=player_account(ann.id))
    first = club.read(read_page, statement, size=3)
    club.do(*top_up)
    last = club.read(read_page, statement, first.older, size=3)
    assert [line.balance for line in first.lines + last.lines] == [6, 5, 4, 3, 2, 1]
    assert last.older is None


def test_filters_narrow_the_journal_alone_and_together(club):
    ann, bob = club.player("Ann"), club.player("Bob")
    corner, window = club.table(), club.table()  # 7 and 9
    hour = timedelta(hours=1)
    club.now = START + hour
    game = club.enter(corner, ann)  # 10
    club.enter(window, bob)  # 11
    club.now = START + 2 * hour
    club.enter(corner, bob)  # 12
    club.do(void_game, game, "Fire drill", club.banker, club.now)  # 13
    assert numbers(club) == list(range(13, 0, -1))
    assert numbers(club, game=game) == [13, 10]
    assert numbers(club, table=corner) == [13, 12, 10, 7]
    assert numbers(club, kind=EntryKind.FEE) == [12, 11, 10]
    assert numbers(club, table=corner, kind=EntryKind.FEE) == [12, 10]
    assert numbers(club, account=player_account(bob.id), table=corner) == [12]
    assert numbers(club, account=player_account(ann.id), game=game, kind=EntryKind.VOID) == [13]
    assert numbers(club, account=player_account(bob.id), game=game) == []
    assert numbers(club, since=START + hour, until=START + 2 * hour) == [11, 10]
    assert numbers(club, until=START) == numbers(club, since=START + 3 * hour) == []
    with pytest.raises(NotFound):
        club.read(read_line, 14)
