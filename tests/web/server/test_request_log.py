import re
from urllib.parse import quote

from bank.accounts.cards import issue_cards
from bank.accounts.duty import issue_desk_code
from bank.accounts.people import issue_code
from bank.games.friends import host_game
from bank.games.tablets import issue_tablet_code
from bank.store.engine import sqlite_url
from bank.store.settings import change_settings
from bank.web.auth import public
from tests.faults.playing import live_club, versions
from tests.faults.processes import Serving, eventually
from tests.support.club import POT

LINE = re.compile(r"^[\d-]+ [\d:,]+ INFO 127\.0\.0\.1 (.*) \d+ ms$", re.M)


def links_with_codes(club):
    """Each code, its link, and the link's route. The set-up link is tried in test_hosting.py."""
    table, ann, by_banker = club.table(POT, seats=3), club.player(), (club.banker, club.now)
    (card,) = club.do(issue_cards, [club.walk_in("Bob").id], *by_banker)
    desk = club.do(issue_code, club.walk_in("Cy").id, *by_banker)
    duty = club.do(issue_desk_code, club.player("Di").id, *by_banker)
    tablet = club.do(issue_tablet_code, table, *by_banker)
    game = club.do(host_game, table, ann, club.now)
    club.do(change_settings, sign_up="code", join_code="red-kite-river")
    return [
        (card.code, f"/card?code={card.code}", "/card"),
        (desk, f"/code?name=Cy&code={desk}", "/code"),
        (duty, f"/duty?name=Di&code={duty}", "/duty"),
        (tablet, f"/tablet/join/{tablet}", "/tablet/join/<token>"),
        (game.invite_code, f"/join/{game.id}/{game.invite_code}", "/join/<id:game_id>/<token>"),
        ("red-kite-river", "/sign-up?code=red-kite-river", "/sign-up"),
    ]


def test_every_request_is_logged_by_its_route_and_no_code_is(tmp_path):
    url, expected = sqlite_url(tmp_path / "data"), []
    with live_club(url) as club, Serving(tmp_path, url, "--log-requests") as server:
        links, client = links_with_codes(club), server.client()
        for code, link, route in links:
            for method, address, shown in (
                ("GET", link, route),
                ("GET", f"/sign-in?next={quote(link, safe='')}", "/sign-in"),
                ("GET", f"/mistyped/{code}", "-"),
                ("DELETE", link, "-"),
            ):
                answer = client.request(method, address, headers={"Referer": link})
                expected.append(f"{method} {shown} {answer.status_code}")
        with versions(client, "room") as announced:
            next(announced)
            eventually(lambda: len(LINE.findall(server.output)) > len(expected))
    assert LINE.findall(server.output) == [*expected, "GET /events/<topic> 200"]
    assert [code for code, _, _ in links if code in server.output] == []


def test_a_crash_is_logged_by_its_route_too(app, caplog):
    app.config["PROPAGATE_EXCEPTIONS"] = False
    app.view_functions["tablet.claim"] = public(lambda token: 1 / 0)
    assert app.test_client().get("/tablet/join/ONE-TIME").status_code == 500
    assert "Exception on /tablet/join/<token> [GET]" in caplog.text
    assert "ZeroDivisionError" in caplog.text and "ONE-TIME" not in caplog.text
