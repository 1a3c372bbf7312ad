import json
from datetime import timedelta

from bank.nights.closing import set_last_games
from bank.odds import read_odds
from bank.odds.solver import advise, best_return, slips
from bank.rules import parse_move
from bank.web.context import service
from tests.support.books import checked_journal
from tests.support.club import ALWAYS_HELD, BEAT_THE_BANK, NEVER_FALLS, POT
from tests.support.databases import on_both_databases, statements_of
from tests.web.api.caller import refusal


def test_a_shared_game_is_left_started_paused_and_finished_for_its_players(club, call):
    table, banker = club.table(POT, seats=3), call(club.banker)
    people = [club.player("Ann"), club.player("Bob")]
    ann, bob = players = [call(person) for person in people]
    path = f"/games/{ann.post(f'/tables/{table}/games')['id']}"
    bob.post(f"{path}/entries", fee=10)
    assert bob.refused(f"{path}/start") == (409, "too_few_players")
    assert bob.post(f"{path}/leave")["seats"] == [] and bob.get("/me")["balance"] == 100
    for player in players:
        player.post(f"{path}/entries", fee=10)
    game = ann.post(f"{path}/start")
    assert ann.get("/me/games") == {"games": [game]}
    first, second = (number - 1 for number in game["order"])
    assert game["seats"][first]["deadline"] == "2026-03-07T19:01:00.000Z"
    assert game["seats"][second]["legal_moves"] == []

    mover, waiter, moves = players[first], players[second], f"{path}/moves"
    assert waiter.refused(moves, step=0, move="throw") == (409, "not_your_turn")
    assert mover.refused(moves, step=1, move="throw") == (409, "stale_move")
    assert mover.refused(moves, step=0, move="pass") == (409, "illegal_move")
    assert mover.refused(moves, step=0, move="jump") == (422, "unknown_move")
    for switch in (f"/tables/{table}/pause", "/room/pause"):
        assert banker.post(switch, paused=True)["paused"] and ann.get(path)["paused"]
        assert mover.refused(moves, step=0, move="throw") == (409, "table_paused")
        assert not banker.post(switch, paused=False)["paused"]
    assert ann.get(path) == game

    assert ann.refused(f"{path}/rematch") == (409, "game_not_over")
    assert refusal(mover.send("GET", f"{path}/hint")) == (409, "no_hints")
    for on in (True, False, True):
        assert waiter.post(f"{path}/autopilot", on=on)["seats"][second]["autopilot"] is on
    assert banker.post(f"{path}/play-out", account=people[first].id)["status"] == "settled"
    rematch = ann.post(f"{path}/rematch")
    assert (rematch["status"], rematch["seats"]) == ("gathering", [])
    checked_journal(club.store)


def test_a_fee_is_refused_once_the_time_for_last_games_has_passed(club, call):
    table, ann, bob = club.table(seats=3), call(club.player()), call(club.player("Bob"))
    club.do(set_last_games, timedelta(seconds=10), club.banker, club.now)
    path = f"/games/{ann.post(f'/tables/{table}/games')['id']}"
    club.now += timedelta(seconds=9)
    ann.post(f"{path}/entries", fee=10)
    club.now += timedelta(seconds=1)
    assert bob.refused(f"{path}/entries", fee=10) == (409, "games_stopped")
    assert bob.get("/me")["balance"] == 100 and len(bob.get(path)["seats"]) == 1


def test_seeds_stay_secret_until_the_game_is_over(club, call):
    table, ann = club.table(seats=2), call(club.player())
    game = club.enter(table, club.player("Bob"), seed="known to Bob")
    shown = [ann.get(f"/games/{game}"), ann.post(f"/games/{game}/entries", fee=10)]
    stored = club.game(game)
    secrets = [stored.server_seed.hex(), "known to Bob", stored.seats[1].seed]
    assert stored.seats[1].seed_by_server
    assert not [secret for secret in secrets if secret in json.dumps(shown)]
    over = call(club.banker).post(f"/games/{game}/void", reason="Closing time")
    assert [over["server_seed"], *(seat["seed"] for seat in over["seats"])] == secrets
    assert [seat["payout"] for seat in over["seats"]] == [10, 10]


def test_a_held_payout_is_released_or_declined_once(club, call):
    table, ann, banker = club.table(ALWAYS_HELD), club.player(), call(club.banker)
    paid, declined = (f"/games/{club.play(table, ann).id}" for _ in range(2))
    why = {"account": ann.id, "reason": "A cocked die"}
    assert banker.post(f"{paid}/release")["seats"][0]["hold"] == "released"
    assert banker.post(f"{declined}/decline", **why)["seats"][0]["hold"] == "declined"
    assert banker.refused(f"{paid}/decline", **why) == (409, "nothing_held")
    assert banker.refused(f"{declined}/release") == (409, "nothing_held")
    newest = call(ann).get("/me/statement")["entries"][0]
    assert (newest["amount"], newest["balance"], newest["note"]) == (10, 120, "A cocked die")


def test_the_journal_is_paged_while_it_grows_and_an_entry_is_reversed_once(club, call):
    ann, banker = club.player(), call(club.banker)
    number = banker.post("/deposits", account=ann.id, amount=7)["number"]
    undo = banker.post(f"/journal/{number}/reversal", reason="Wrong player")
    assert banker.get(f"/journal/{number}")["reversed_by"] == undo["number"]
    assert banker.refused(f"/journal/{number}/reversal", reason="Again")[1] == "already_reversed"
    assert banker.get("/journal?kind=reversal")["entries"] == [undo]
    lines = banker.get(f"/accounts/{ann.id}/statement")["entries"]
    assert [line["balance"] for line in lines] == [100, 107, 100]

    seen = (page := banker.get("/journal?limit=2"))["entries"]
    while page["next"]:
        banker.post("/deposits", account="house", amount=1)
        seen += (page := banker.get(f"/journal?limit=2&cursor={page['next']}"))["entries"]
    assert [entry["number"] for entry in seen] == list(range(undo["number"], 0, -1))


def test_a_table_is_repriced_and_closed(club, call):
    table, banker, ann = club.table(seats=2), call(club.banker), call(club.player())
    pot = banker.post("/odds", text=POT)["id"]
    assert banker.post(f"/tables/{table}/odds", odds=pot)["kind"] == "pot"
    assert ann.get(f"/odds/{ann.get(f'/tables/{table}')['odds']}")["price"]["best_return"] == 0.95
    assert banker.get("/odds?limit=1")["next"] == pot
    closed = banker.post(f"/tables/{table}/open", open=False)
    assert ann.get("/tables")["tables"] == []
    assert banker.get("/tables")["tables"] == [closed | {"gathering": None}]


def test_following_the_hints_leaves_no_chips_on_the_table(club, call):
    ann = club.player()
    game, player, costs = club.enter(club.table(), ann, fee=50), call(ann), []
    path = f"/games/{game}"
    while legal := player.get(path)["seats"][0]["legal_moves"]:
        hint = player.get(f"{path}/hint")
        assert sorted(each["move"] for each in hint["moves"]) == sorted(legal)
        assert hint["moves"][0]["cost"] == 0
        costs.append(hint["moves"][-1]["cost"])
        player.post(f"{path}/moves", step=hint["step"], move=hint["moves"][0]["move"])
    played = club.game(game)
    moves = [parse_move(made.move) for made in played.seats[0].moves]
    assert slips(played.odds, moves, played.dice_source.roll_for(1)) == [] and max(costs) > 1
    assert refusal(player.send("GET", f"{path}/hint")) == (409, "not_your_turn")


def test_a_table_shows_its_return_and_who_waits_under_which_odds(club, call):
    table, ann = club.table(POT, seats=3), call(club.player())
    before = ann.get(f"/tables/{table}")
    assert (before["best_return"], before["gathering"]) == (0.95, None)
    game = club.enter(table, club.player("Bob"), fee=20)
    call(club.banker).post(f"/tables/{table}/odds", odds=club.odds(POT.replace("5%", "10%")))
    (listed,) = ann.get("/tables")["tables"]
    waiting = {"game": game, "odds": before["odds"], "names": ["Bob"], "fees": [20]}
    assert (listed["best_return"], listed["gathering"]) == (0.9, waiting)


def test_a_game_shows_the_order_round_the_services_frames_and_at_last_the_bank(club, call):
    table, people = club.table(BEAT_THE_BANK, seats=2), [club.player("Ann"), club.player("Bob")]
    game, _ = (club.enter(table, person) for person in people)
    ann, path = call(people[0]), f"/games/{game}"
    running = ann.post(f"{path}/autopilot", on=True)
    assert running["bank"] is None
    club.finish(game)
    over, record = ann.get(path), ann.get(f"{path}/record")
    for seat in running["seats"]:
        thrown = [t for t in record["throws"] if (t["seat"], t["frame"]) == (seat["seat"], 0)]
        assert seat["order_round"] == [throw["dice"] for throw in thrown] != []
    assert [seat["played_for"] for seat in over["seats"]] == [list("123456H"), []]
    banks = [(frame["point"], frame["count"]) for frame in record["frames"] if frame["seat"] == 0]
    assert [(frame["point"], frame["count"]) for frame in over["bank"]["sheet"]] == banks
    assert over["bank"]["total"] == sum(frame["score"] for frame in over["bank"]["sheet"])


@on_both_databases
def test_a_move_reads_the_token_the_game_and_its_seats_and_nothing_else(app, club, call):
    ann = club.player()
    game, player = club.enter(club.table(), ann), call(ann)
    with statements_of(service(app).store.engine) as statements:
        player.post(f"/games/{game}/moves", step=0, move="throw")
    verbs = [
        text.split()[0]
        for text in statements
        if not text.startswith(("BEGIN", "COMMIT", "ROLLBACK"))
    ]
    # PostgreSQL needs a statement of its own for the lock.
    assert verbs == ["SELECT"] * (2 if club.store.is_sqlite else 3) + ["UPDATE"] * 2


def test_a_table_shows_its_jackpot_and_both_ends_of_its_return(club, call):
    ann, odds = club.player(), read_odds(NEVER_FALLS)
    plain, snowball = club.table(), club.table(NEVER_FALLS, "Snowball")
    club.play(snowball, ann)
    table = call(ann).get(f"/tables/{snowball}")
    assert table["jackpot"] == 230
    assert len(call(club.banker).get(f"/journal?account=jackpot:{snowball}")["entries"]) == 1
    assert table["lowest_return"] == best_return(odds, odds.max_fee) < table["best_return"]
    table = call(ann).get(f"/tables/{plain}")
    assert (table["jackpot"], table["lowest_return"]) == (None, table["best_return"])


def test_a_hint_goes_by_the_players_own_fee(club, call):
    ann = club.player()
    fixed = 'name = "Fixed"\nkind = "pay-table"\n[pays]\n"70-104" = "evens"\n"105+" = "500 chips"\n'
    game, player = club.enter(club.table(fixed), ann, fee=50), call(ann)
    player.post(f"/games/{game}/moves", step=0, move="throw")
    advice = advise(read_odds(fixed), club.play_of(game).frame, 50)
    assert player.get(f"/games/{game}/hint")["moves"] == [
        {"move": str(move), "cost": (advice[0].value - value) * 50} for move, value in advice
    ]
