"""What keeps a full hall quick: small answers, shared sheets, and news only where it matters."""

from unittest.mock import Mock

import pytest

from bank.cashier.transfers import Transfer, deposit
from bank.games.entering import MOST_GAMES_UNFINISHED
from bank.games.storing import with_every_seat
from bank.games.topics import versions_of
from bank.refusals import TooManyGames
from bank.rules import Pace
from bank.web.views.game import CROWD
from tests.games.company import play_a_frame
from tests.support.club import POT, SATURDAY
from tests.support.markup import parse


@pytest.fixture
def crowd(club):
    table = club.table(SATURDAY, seats=CROWD + 1, pace=Pace.TOGETHER)
    players = [club.player(f"Player {number}") for number in range(CROWD + 1)]
    (game,) = {club.enter(table, player) for player in players}
    return game, players


def changed_by(club, action, *topics):
    before = club.read(versions_of, topics)
    action()
    return {topic for topic, now in club.read(versions_of, topics).items() if now != before[topic]}


def test_a_tap_is_answered_with_the_players_own_seat_once_it_is_stored(club, visit, crowd):
    game, (me, *others) = crowd
    phone = visit(me)
    phone.get(f"/games/{game}")
    move = phone.next_move()
    answer = phone.client.post(move.action, data=move.values, headers={"Hooligan-Part": "1"})
    assert answer.status_code == 200 and club.game(game).seat_of(me.id).step == 1
    whole = phone.get(f"/games/{game}")
    assert parse(answer.text).one(id="seat").text == whole.document.one(id="seat").text
    assert others[0].name in whole.text and others[0].name not in answer.text


def test_a_crowds_sheets_are_read_once_for_each_frame_whoever_looks(
    club, visit, crowd, monkeypatch
):
    game, players = crowd
    phones = [visit(player) for player in players[:3]]
    read_every_seat = Mock(wraps=with_every_seat)
    monkeypatch.setattr("bank.web.views.game.with_every_seat", read_every_seat)

    def look(phone):
        read_every_seat.reset_mock()
        sheets = phone.get(f"/games/{game}").document.one(id="others").all("table")[0]
        return [row.text for row in sheets.all("tr")][1:], read_every_seat.call_count

    (first, first_cost), (second, second_cost) = look(phones[0]), look(phones[1])
    assert sorted(first) == sorted(second) and second_cost < first_cost
    assert players[0].name in first[0] and players[1].name in second[0]
    play_a_frame(club, game)
    assert sorted(look(phones[2])[0]) != sorted(first)


def test_a_crowds_sheets_are_shared_only_among_readers_of_one_language(club, visit):
    table = club.table(POT, seats=CROWD + 1, pace=Pace.TURNS)
    players = [club.player(f"Player {number}", 1000) for number in range(CROWD + 1)]
    (game,) = {club.enter(table, player, fee=1000) for player in players}
    while not club.game(game).is_over:
        club.move(game)
    prize = f"{max(seat.payout for seat in club.game(game).seats):,}"
    phone = visit(players[0])
    for language, mark in (("en", ","), ("de", "\u202f"), ("en", ",")):
        page = phone.client.get(f"/games/{game}", headers={"Accept-Language": language})
        assert "," in prize and f'after-the-bank">{prize.replace(",", mark)}<' in page.text


def test_a_move_is_news_to_the_crowd_only_when_it_ends_a_frame(club, crowd):
    game, players = crowd
    seats = {f"seat-{game}-{player.id}" for player in players}
    news = changed_by(club, lambda: club.move(game), f"sheets-{game}", "lobby", *seats)
    assert len(news) == 1 and news < seats
    assert changed_by(club, lambda: play_a_frame(club, game), f"sheets-{game}")


def test_the_lobby_hears_who_is_waiting_but_not_of_other_peoples_chips(club):
    ann, bob = club.player("Ann"), club.player("Bob")
    solo, pot = club.table(), club.table(POT, "Pot", seats=3)
    mine, topics = f"player-{ann.id}", ("lobby", f"player-{ann.id}")

    def buy_in(player):
        club.do(deposit, Transfer(player.id, 5), club.banker, club.now)

    assert changed_by(club, lambda: (buy_in(bob), club.play(solo, bob)), *topics) == set()
    assert changed_by(club, lambda: buy_in(ann), *topics) == {mine}
    assert changed_by(club, lambda: club.enter(pot, bob), *topics) == {"lobby"}


def test_a_player_may_leave_only_so_many_games_unfinished(club):
    ann, table = club.player(chips=1000), club.table()
    games = [club.enter(table, ann, 1) for _ in range(MOST_GAMES_UNFINISHED)]
    with pytest.raises(TooManyGames, match="Finish one first"):
        club.enter(table, ann, 1)
    club.finish(games[0])
    club.enter(table, ann, 1)
