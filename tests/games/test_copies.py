import pytest
from sqlalchemy import inspect, text
from sqlalchemy.exc import DBAPIError

from bank.games.finding import get_game
from bank.store.models import Game
from bank.tables.managing import reprice_table
from tests.support.club import ALWAYS_HELD


def everything_in(game):
    parts = [game, game.odds_version, game.table, game.table.odds_version]
    parts += [part for seat in game.seats for part in (seat, seat.account, seat.game)]
    return [
        (attribute.key, type(value), value)
        for part in parts
        for attribute in inspect(type(part)).column_attrs
        for value in [getattr(part, attribute.key)]
    ]


def test_a_copy_holds_just_what_the_orm_loads(club):
    table, people = club.table(ALWAYS_HELD, seats=2), [club.player("Zed"), club.player("Ann")]
    game = club.offer(table, people[0])
    steps = [
        lambda: None,
        lambda: club.enter(table, people[1]),
        lambda: club.do(reprice_table, table, club.odds(), club.banker, club.now),
        lambda: club.enter(table, people[0]),
        lambda: club.move(game),
        lambda: club.finish(game),
    ]
    for step in steps:
        step()
        with club.store.read() as session:
            assert everything_in(get_game(session, game)) == everything_in(session.get(Game, game))


def test_the_drivers_errors_arrive_as_sqlalchemys(club):
    game = club.enter(club.table(), club.player())
    club.do(lambda session: session.execute(text("ALTER TABLE seats RENAME TO gone")))
    with pytest.raises(DBAPIError, match="seats"):
        club.game(game)
