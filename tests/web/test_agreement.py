"""Random nights, after which every page, report, export and API answer must tell the same story."""

import csv
import io
import random
import re
from collections import Counter, defaultdict
from datetime import timedelta

import pytest

from bank.accounts.logins import issue_token
from bank.cashier.merging import merge
from bank.games.entering import Entrant, enter
from bank.games.holds import decline, release
from bank.games.real_dice import confirm_sheets, correct_sheets, enter_sheet
from bank.games.storing import games_with_status
from bank.refusals import Refusal
from bank.rules import Point
from bank.seasons.planning import FinalPlan, open_final
from bank.store.models import Hold, Status
from bank.tables.jackpots import move_jackpot
from bank.tables.managing import reprice_table
from tests.support.club import POT, SATURDAY
from tests.support.sheets import begin_season, end_night

NIGHTS, STEPS, STEPS_BETWEEN_LOOKS = 3, 24, 8
HOLDING = "approve_over = 100\nfee = { min = 10, max = 20 }\n"
JACKPOT = HOLDING + SATURDAY + '[jackpot]\ntotal = "95+"\nstart = {start}\nper_game = 7\n'
PAY_TABLES = [*(JACKPOT.replace("{start}", start) for start in ("61", "300")), HOLDING + SATURDAY]
POTS = [HOLDING + POT, HOLDING + POT + "rake_cap = 1\n", HOLDING + POT + "added = 150\n"]


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


def after(words, text):
    """The figure that follows these words, if they are there."""
    found = re.search(words + r" ?([+−-]?[\d,]*\.?\d+)", text)
    return found and number(found[1])


def cells(element):
    rows = [row for body in element.all("tbody") for row in body.all("tr")]
    return [[cell.text for cell in row.children if not isinstance(cell, str)] for row in rows]


def card(page, heading):
    sections = page.document.all("section")
    return next((each for each in sections if each.text.startswith(heading)), None)


def listed(section):
    pairs = zip(section.all("dt"), section.all("dd"), strict=True) if section else []
    return [(name.text, number(figure.text)) for name, figure in pairs if figure.text]


class Hall:
    """Each step gives a true value if it found something to do."""

    def __init__(self, club, seed):
        self.club, self.chance, self.games = club, random.Random(seed), []
        self.players = [club.player(name, 5000) for name in ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")]
        pay_tables, pots = ([club.odds(text) for text in each] for each in (PAY_TABLES, POTS))
        self.odds = {
            club.table(PAY_TABLES[0], "Alone", uses_real_dice=True): pay_tables,
            club.table(PAY_TABLES[0], "Together", uses_real_dice=True, seats=2): pay_tables,
            club.table(POTS[1], "Kitty", uses_real_dice=True, seats=2): pots,
        }

    def do(self, use_case, *arguments):
        return self.club.do(use_case, *arguments, self.club.banker, self.club.now)

    def pick(self, *statuses):
        games = self.club.read(games_with_status, *statuses)
        return self.chance.choice(games) if games else None

    def pay(self, table=None):
        table = table or self.chance.choice(list(self.odds))
        seated = self.club.read(games_with_status, Status.GATHERING, Status.PLAYING)
        busy = {seat.account_id for game in seated for seat in game.seats}
        if free := [player for player in self.players if player.id not in busy]:
            player = self.chance.choice(free)
            return self.do(enter, self.club.offer(table, player), Entrant(player, 10))
        return None

    def score(self):
        if game := self.pick(Status.PLAYING):
            for seat in game.seats:
                counts = {point: self.chance.randint(2, 5) for point in Point} | {Point.H: 1}
                self.do(enter_sheet, game.id, self.club.game(game.id).version, seat.number, counts)
            self.games.append(game.id)
            return self.do(confirm_sheets, game.id, self.club.game(game.id).version)
        return None

    def play(self):
        self.pay()
        return self.score()

    def rule(self):
        if game := self.pick(Status.HELD):
            seat = next(seat for seat in game.seats if seat.hold is Hold.WAITING)
            if self.chance.random() < 0.5:
                return self.do(decline, game.id, seat.account_id, "Loaded dice")
            return self.do(release, game.id)
        return None

    def correct(self):
        if self.games:
            sixes = {(1, Point("6")): self.chance.choice((0, 8))}
            return self.do(correct_sheets, self.chance.choice(self.games), sixes, "Miscounted")
        return None

    def reprice(self):
        table = self.chance.choice(list(self.odds))
        return self.do(reprice_table, table, self.chance.choice(self.odds[table]))

    def move_chips(self):
        source, target = self.chance.sample(list(self.odds)[:2], 2)
        return self.do(move_jackpot, source, self.chance.choice((target, None)), 3, "Tidying")

    def merge(self):
        if len(self.players) > 4:
            old, kept = self.chance.sample(self.players[1:], 2)
            self.do(merge, old.id, kept.id, "The same person")
            self.players.remove(old)
            return True
        return None

    def step(self):
        """The name of what was done, if anything."""
        self.club.now += timedelta(minutes=1)
        weights = {"pay": 2, "play": 7, "rule": 2, "correct": 2, "reprice": 2, "move_chips": 1}
        (name,) = self.chance.choices([*weights, "merge"], [*weights.values(), 1])
        try:
            return getattr(self, name)() and name
        except Refusal:
            return None

    def finish_every_game(self):
        while self.score() or self.rule() or self._fill_a_game():
            pass

    def _fill_a_game(self):
        return (game := self.pick(Status.GATHERING)) and self.pay(game.table.id)

    def play_the_final(self, season):
        table = self.do(open_final, season.id, FinalPlan(players=2))
        for player in self.players:
            try:
                game = self.club.enter(table.id, player)
            except Refusal:
                continue
        assert self.club.finish(game).is_over


class Readers:
    """Everyone who is told a figure."""

    def __init__(self, hall, app, visit, season):
        self.hall, self.client, self.season, self.tokens = hall, app.test_client(), season, {}
        self.banker, self.phone = visit(hall.club.banker), visit(hall.players[0])
        # The highest number of a game on an earlier night.
        self.last_night = 0

    def api(self, path, person=None):
        club = self.hall.club
        person = person or club.banker
        if person.id not in self.tokens:
            self.tokens[person.id] = club.do(issue_token, person, None, club.now)[1]
        headers = {"Authorization": f"Bearer {self.tokens[person.id]}"}
        return self.client.get(f"/api/v1{path}", headers=headers).json

    def rows(self, path):
        return list(csv.DictReader(io.StringIO(self.banker.get(path).html.lstrip("\ufeff"))))

    def compare(self):
        self.house, self.report = self.banker.get("/house"), self.banker.get("/audit/report")
        self.lobby, self.board = self.phone.get("/lobby"), self.phone.get("/board")
        self.sheet = self.rows("/audit/export/csv")
        self.held = Counter()
        for row in self.sheet:
            self.held[row["account"]] += int(row["amount"] or 0)
        self.history = {
            player.name: self.api("/me/history?limit=100", player)["games"]
            for player in self.hall.players
        }
        for table in self.api("/tables")["tables"]:
            if table["id"] in self.hall.odds:
                self.compare_jackpot(table)
                self.compare_return(table)
        self.compare_balances()
        self.compare_takings()
        self.compare_games()
        self.compare_standings()
        self.compare_feats()

    def terms_of_the_next_fee(self, table):
        return self.api(f"/odds/{(table['gathering'] or table)['odds']}")

    def compare_jackpot(self, table):
        name, grown = table["name"], self.held[f"jackpot:{table['id']}"]
        terms = self.terms_of_the_next_fee(table)["document"].get("jackpot")
        prize = terms and terms["start"] + grown
        reported = {row[0]: row for row in cells(self.report.document.one(id="jackpots"))}
        told = {
            "API": table["jackpot"],
            "lobby": after("Jackpot", self.lobby.document.one(id=f"table-{table['id']}").text),
            "scoreboard": after(f"{name} Jackpot", self.board.text),
            "House": after(f"{name} ·", self.house.text),
            "report": after("^", reported[name][3]) if name in reported else None,
        }
        assert told == dict.fromkeys(told, prize), name
        assert (number(reported[name][2]) if name in reported else 0) == grown

    def compare_return(self, table):
        def as_shown(price):
            ends = sorted(100 * price[end] for end in ("best_return", "lowest_return"))
            return "–".join(dict.fromkeys(f"{end:,.1f}" for end in ends)) + "%"

        offered = as_shown(self.terms_of_the_next_fee(table)["price"])
        assert f"· {offered} back" in self.lobby.document.one(id=f"table-{table['id']}").text
        rows = self.house.document.all("li", **{"data-row": str(table["id"])})
        (row,) = (row.text for row in rows if "Change the fee or odds" in row.text)
        for price in (table, self.terms_of_the_next_fee(table)["price"]):
            # A pot pays back more than its fees only when the house adds to it.
            is_prize = "Pot, version" in row and price["best_return"] > 1
            assert ("a prize of 150 chips" if is_prize else f"{as_shown(price)} of fees") in row

    def compare_balances(self):
        journal = Counter()
        for entry in self.journal():
            for leg in entry["legs"]:
                journal[leg["account"]] += leg["amount"]
        assert +journal == +self.held
        closing = {row[0]: number(row[2]) for row in cells(card(self.report, "Where the chips"))}
        assert (
            after("Bankroll available", self.house.text) == closing["The house"] == journal["house"]
        )
        in_jackpots = sum(chips for name, chips in journal.items() if name.startswith("jackpot"))
        assert closing.get("In jackpots, owed to players", 0) == in_jackpots
        reported = {row[0]: number(row[2]) for row in cells(card(self.report, "Players' bal"))}
        for player in self.hall.players:
            chips = self.api("/me", player)["balance"]
            assert chips == reported[player.name] == journal[f"player:{player.id}"]

    def takings(self, period):
        """The latest row of Books' first page, which its spreadsheet must repeat."""
        table = self.banker.get("/audit").document.one(id=f"by-{period.lower()}")
        latest = table.one("tbody").all("tr")[0]
        shown = {cell["data-heading"]: number(cell.text) for cell in latest.all("td")}
        rows = self.rows("/audit/takings.csv")
        saved = next(row for row in rows if period.lower() in row["Period"].lower())
        assert shown == {heading: number(saved[heading]) for heading in shown}
        return shown

    def compare_takings(self):
        year, theirs = self.takings("Year"), ("player:", "held:", "jackpot:")
        assert year["Owed"] == sum(n for name, n in self.held.items() if name.startswith(theirs))
        assert year["Made"] == after("The house's result", self.report.text)

    def journal(self):
        page = self.api("/journal?limit=100")
        yield from page["entries"]
        while page["next"]:
            page = self.api(f"/journal?limit=100&cursor={page['next']}")
            yield from page["entries"]

    def compare_games(self):
        exported = defaultdict(list)
        for row in self.sheet:
            if row["kind"] == "sheet":
                figures = (int(row[key]) for key in ("game", "total", "fee", "payout"))
                exported[row["name"]].append(tuple(figures))
        for name, games in self.history.items():
            played = [(game["id"], game["total"], game["fee"], game["payout"]) for game in games]
            assert sorted(played) == sorted(exported[name]), name
        games = {game[0] for theirs in exported.values() for game in theirs}
        assert after("Play:", self.report.text) == len(games)

    def compare_standings(self):
        path = f"/seasons/{self.season.id}"
        standings = self.api(f"{path}/standings")["standings"]
        told = [(each["place"], each["name"], each["games"], each["score"]) for each in standings]
        tables = self.phone.get(path).document.all(id="standings")
        shown = [(row[0], row[1], row[2], row[-1]) for table in tables for row in cells(table)]
        saved = [
            (row["place"], row["name"], row["games"], row["score"])
            for row in self.rows(f"{path}/standings.csv")
        ]
        for rows in (shown, saved):
            assert [(int(p), name, int(games), number(n)) for p, name, games, n in rows] == told
        leaders = listed(card(self.board, self.season.name))
        assert bool(leaders) == bool(told)
        assert leaders == [(f"{place}. {name}", n) for place, name, _, n in told][: len(leaders)]

    def compare_feats(self):
        """The scoreboard cheers only what stands in a player's own history."""
        stood = [
            (name, game)
            for name, games in self.history.items()
            for game in games
            if game["id"] > self.last_night and game["hold"] not in ("waiting", "declined")
        ]
        totals = [(name, game["total"]) for name, game in stood]
        wins = [(name, won) for name, game in stood if (won := game["payout"] - game["fee"]) > 0]
        for heading, feats in (("Best totals", totals), ("Biggest wins", wins)):
            if section := card(self.board, heading):
                shown, best = listed(section), sorted((n for _, n in feats), reverse=True)
                assert set(shown) <= set(feats) and bool(shown) == bool(feats)
                assert [n for _, n in shown] == best[: len(shown)]

    def close_and_compare(self, night, games):
        """`games` are the numbers of those that count in this night's ranking."""
        self.compare()
        end_night(self.hall.club, timedelta(days=1))
        paper = self.banker.get(f"/nights/{night}")
        assert after("Play:", paper.text) == after("Tonight,", self.house.text)
        result = after("The house's result", paper.text)
        assert result == after(r"Tonight, \d+ games?", self.house.text)
        made = self.takings("Night")
        assert made["Made"] == result
        bankroll = number(self.rows("/audit/takings.csv")[0]["Put into the bankroll"])
        assert made["Kept"] + bankroll == after("Counted", paper.text)
        by_night = self.banker.get("/audit/report").document.one(id="nights")
        assert number(cells(by_night)[night - 1][1]) == result
        prizes = {row[0]: row for row in cells(self.report.document.one(id="jackpots"))}
        assert all(row == prizes[row[0]] for row in cells(paper.document.one(id="jackpots")))
        ranking = cells(self.banker.get(f"/nights/{night}/ranking").document)
        assert cells(card(paper, "The top three")) == ranking[:3]
        won = {row[0].split(". ")[1]: (int(row[1]), number(row[3])) for row in ranking}
        tonight = {
            name: [game["payout"] - game["fee"] for game in theirs if game["id"] in games]
            for name, theirs in self.history.items()
        }
        assert won == {name: (len(each), sum(each)) for name, each in tonight.items() if each}
        self.last_night = max(games)


@pytest.mark.parametrize(("seed", "ranked_by"), [(1, "chips"), (2, "points")])
def test_every_reader_is_told_the_same(club, app, visit, seed, ranked_by):
    hall, season, done = Hall(club, seed), begin_season(club, ranked_by), set()
    readers = Readers(hall, app, visit, season)
    for night in range(1, NIGHTS + 1):
        earlier = len(hall.games)
        for step in range(1, STEPS):
            done.add(hall.step())
            if step % STEPS_BETWEEN_LOOKS == 0:
                readers.compare()
        hall.finish_every_game()
        if night == NIGHTS:
            hall.play_the_final(season)
            hall.finish_every_game()
        readers.close_and_compare(night, hall.games[earlier:])
    assert {"play", "correct", "reprice", "merge"} <= done
    assert {"release", "decline"} <= {row["kind"] for row in readers.sheet}
    assert readers.report.document.one(id="jackpots").all("p"), "No jackpot was won"
