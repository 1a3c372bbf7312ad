"""Those who wait or watch are sent the news itself."""

import json
from contextlib import ExitStack

from bank.cashier.transfers import Transfer, deposit
from bank.rules import Pace
from bank.web.views.shared_parts import draw_for
from tests.games.company import gather, in_order
from tests.support.club import POT, SATURDAY
from tests.support.markup import parse
from tests.support.server import Server
from tests.support.visiting import Visitor
from tests.web.server.test_streams import client_of, club, listening  # noqa: F401


def test_a_part_is_what_its_viewer_would_fetch_and_holds_no_token(app, club, visit):  # noqa: F811
    game, players = gather(club, count=4)
    people = [*players, club.player("Onlooker")]
    phones = {person: visit(person) for person in people}
    for _ in range(14):
        club.move(game)
        state = club.game(game)
        with app.test_request_context():
            parts = draw_for(state, people)
        assert parts.keys() == set(people) - {state.to_move[0].player}
        assert len(set(parts.values())) <= 3
        for person, part in parts.items():
            page = phones[person].get(f"/games/{game}").document
            assert parse(part).one(id="seat").text == page.one(id="seat").text
            assert parse(part).one(id="sheets").text == page.one(id="sheets").text
            assert "csrf_token" not in part and 'name="key"' not in part


def test_an_onlookers_part_shows_no_stake(app, club):  # noqa: F811
    ann, onlooker = club.player(chips=1000), club.player("Onlooker")
    table = club.table(SATURDAY, seats=2, pace=Pace.TURNS)
    game = club.enter(table, ann, fee=777)
    club.enter(table, bob := club.player("Bob", 1000), fee=777)
    with app.test_request_context():
        parts = draw_for(club.game(game), [ann, bob, onlooker])
    (waiting,) = parts.keys() - {onlooker}
    prizes = [
        parse(parts[each]).one("p", **{"class": "prize"}).text for each in (waiting, onlooker)
    ]
    assert prizes[0] and not prizes[1]


def test_a_stream_sends_parts_only_to_whoever_is_signed_in_and_ends_with_that(club, url):  # noqa: F811
    game, _ = gather(club)
    with Server(url) as server, ExitStack() as stack:
        phone, stranger = (stack.enter_context(client_of(server)) for _ in range(2))
        (waiting := Visitor(phone)).sign_in(in_order(club, game)[1].name)
        mine, theirs = (
            stack.enter_context(listening(each, f"game-{game}")) for each in (phone, stranger)
        )
        next(mine), next(theirs)
        club.move(game)
        assert next(mine) == "event: part"
        place, version, html = json.loads(next(mine).removeprefix("data: "))
        assert (place, next(mine)) == (0, f"data: {version}") and parse(html).all(id="seat")
        assert next(theirs) == f"data: {version}"

        waiting.press("Sign out")
        club.move(game)
        assert "event: part" not in list(mine)


def test_each_listener_is_sent_parts_in_the_language_of_its_page(club, url):  # noqa: F811
    table = club.table(POT, seats=2, pace=Pace.TURNS)
    (game,) = {club.enter(table, club.player(name, 1000), fee=500) for name in ("Ann", "Bob")}
    with Server(url) as server, ExitStack() as stack:
        Visitor(phone := stack.enter_context(client_of(server))).sign_in(
            in_order(club, game)[1].name
        )
        topics = []
        for language in ("en", "de"):
            page = phone.get(f"/games/{game}", headers={"Accept-Language": language})
            topics.append(parse(page.text).one("main")["data-stream"].removeprefix("/events/"))
        topics.append(f"{topics[0]}?language=nonsense")
        streams = [stack.enter_context(listening(phone, topic)) for topic in topics]
        for stream in streams:
            next(stream)
        club.move(game)
        for stream, pot in zip(streams, ("1,000", "1\u202f000", "1,000"), strict=True):
            assert next(stream) == "event: part"
            assert pot in json.loads(next(stream).removeprefix("data: "))[2]


def test_a_players_own_news_reaches_only_them_while_they_are_signed_in(club, url):  # noqa: F811
    game, (ann, bob) = gather(club)
    with Server(url) as server, ExitStack() as stack:
        hers, his, nobodys = (stack.enter_context(client_of(server)) for _ in range(3))
        (phone := Visitor(hers)).sign_in(ann.name)
        Visitor(his).sign_in(bob.name)
        for subject in (f"player-{ann.id}", f"seat-{game}-{ann.id}"):
            assert hers.get(f"/version/{subject}").text[0].isdigit()
            for other in (his, nobodys):
                assert other.get(f"/version/board,{subject}").text == "closed"
                with listening(other, f"board,{subject}") as lines:
                    assert list(lines) == []
        with listening(hers, f"player-{ann.id}") as lines:
            assert next(lines).startswith("data: ")
            phone.press("Sign out")
            club.do(deposit, Transfer(ann.id, 5), club.banker, club.now)
            assert list(lines) == []
