"""What a player staked and won is for that game's players and for staff, wherever it is asked."""

import re

import pytest

from bank.accounts import Role
from tests.support.club import ALWAYS_HELD, BEAT_THE_BANK, PASSWORD, POT

# No total, date or number on a page is this.
FEE = 437


@pytest.fixture
def api(app):
    def get(person, path):
        client, who = app.test_client(), {"name": person.name, "password": PASSWORD}
        token = client.post("/api/v1/tokens", json=who).json["token"]
        return client.get(f"/api/v1{path}", headers={"Authorization": f"Bearer {token}"})

    return get


def showing(app, visitor, figures, **ids):
    """Every page and file, about these things or about nothing, that holds one of the figures."""
    pattern = re.compile(rf"(?<![\w.-])({'|'.join(f'{n}|{n:,}' for n in figures)})(?![\w-])")
    paths = [
        rule.build({name: ids[name] for name in rule.arguments})[1]
        for rule in app.url_map.iter_rules()
        if "GET" in rule.methods and rule.arguments <= ids.keys()
    ]
    pages = [path for path in paths if not path.startswith("/api") and path != "/check.html"]
    return {path for path in pages if pattern.search(visitor.client.get(path).text)}


def test_no_page_or_file_shows_an_onlooker_a_fee_or_a_payout(app, club, visit):
    ann, bob = club.player("Ann", 1000), club.player("Bob")
    game = club.enter(club.table(BEAT_THE_BANK), ann, FEE)
    player, onlooker = visit(ann), visit(bob)
    figures, ids = (FEE, 2 * FEE), {"game_id": game, "account_id": ann.id}
    assert f"/games/{game}" in showing(app, player, figures, **ids)
    assert showing(app, onlooker, figures, **ids) == set()
    club.finish(game)
    files = {f"/games/{game}/record.json", f"/games/{game}/check.html"}
    assert files | {f"/receipt/games/{game}.json"} <= showing(app, player, figures, **ids)
    assert showing(app, onlooker, figures, **ids) == set()
    assert [onlooker.get(path).status for path in files] == [403, 403]
    assert "only they and the staff" in onlooker.get(f"/games/{game}/replay").text


def test_the_api_gives_a_held_win_to_its_player_and_to_staff(club, api):
    ann, bob = club.player("Ann"), club.player("Bob")
    path = f"/games/{club.play(club.table(ALWAYS_HELD), ann).id}"
    for person in (ann, club.person("Cass", Role.CASHIER), club.person("Aud", Role.AUDITOR)):
        game = api(person, path).json
        assert (game["seats"][0]["fee"], game["seats"][0]["hold"]) == (10, "waiting")
        assert api(person, f"{path}/record").status_code == 200
    hidden = game["seats"][0] | {"fee": None, "payout": None, "hold": None}
    assert api(bob, path).json == game | {"seats": [hidden], "status": "settled"}
    assert api(bob, f"{path}/record").status_code == 403


@pytest.mark.parametrize(("odds", "shown"), [(POT, [10]), (BEAT_THE_BANK, [])])
def test_only_a_pot_shows_its_fee_and_only_while_it_gathers(club, api, odds, shown):
    table, bob = club.table(odds, seats=2), club.player("Bob")
    path = f"/games/{club.enter(table, club.player('Ann'))}"
    assert api(bob, f"/tables/{table}").json["gathering"]["fees"] == shown
    assert [seat["fee"] for seat in api(bob, path).json["seats"]] == (shown or [None])
    club.enter(table, club.player("Cy"))
    assert [seat["fee"] for seat in api(bob, path).json["seats"]] == [None, None]
