import csv
import io
import os
import shutil
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from beancount import loader
from beancount.core.data import Open, Transaction
from sqlalchemy import select

from bank.cashier.reversals import reverse
from bank.cashier.transfers import Method, Transfer, deposit
from bank.ledger.journal import head
from bank.nights.cash_box import Count, close_night
from bank.reports.exports import ExportFormat, write_export
from bank.reports.exports.spreadsheet import as_text
from bank.store.models import Balance, Game
from bank.store.settings import change_settings
from tests.audit.forging import exported, lines_of
from tests.audit.night import ERASED_NAME, tamper
from tests.support.club import ALWAYS_HELD

AWKWARD = ["=1+1", "<b>x</b>", 'a"; b', "two\nlines", "Zoë 🎲", "back\\", "x ; date:9, [1/99] | y"]
OTHER_MONEY = {
    "assets:other-money:cash": Decimal("172.50"),
    "assets:other-money:card": 30,
    "assets:banked": 300,
    "expenses:general": Decimal("42.50"),
    "income:donations": -500,
    "income:tickets": -45,
}


@pytest.fixture
def awkward(club, night):
    club.do(change_settings, name='The "Club"\n\\', time_zone="Pacific/Auckland")
    for text in AWKWARD:
        player = club.player(text)
        slip = club.do(deposit, Transfer(player.id, 5), club.banker, club.now)
        club.do(reverse, slip.number, text, club.banker, club.now)
    club.play(club.table(ALWAYS_HELD, name="=1+1"), player)
    # The bank folds line breaks as they are typed, but an export does not count on that.
    tamper(club.store, "UPDATE accounts SET name = 'two\n  lines 5' WHERE name = 'two lines'")
    return club


def balances(club):
    return dict(club.read(lambda s: s.execute(select(Balance.account, Balance.chips)).all()))


def pooled_balances(club):
    pooled = Counter()
    for account, chips in balances(club).items():
        parts = account.split(":")
        pooled[{"escrow": "escrow", "held": f"held:{parts[-1]}"}.get(parts[0], account)] += chips
    families = {"cash", "house", "player", "escrow", "held", "jackpot"}
    assert {name.split(":")[0] for name in pooled} == families
    return dict(pooled)


def without_zeros(totals):
    return {account: chips for account, chips in totals.items() if chips}


def run(*command):
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)


def overstate_the_house(club):
    tamper(club.store, "UPDATE balances SET chips = chips + 1 WHERE account = 'house'")


def test_hledger_accepts_the_export_and_agrees(awkward, tmp_path):
    if not shutil.which("hledger"):
        pytest.skip("no hledger on the PATH, so its export was not put to it")
    (path := tmp_path / "books.journal").write_bytes(exported(awkward, "hledger"))
    checked = run("hledger", "-f", path, "check", "--strict", "ordereddates")
    assert checked.returncode == 0, checked.stderr
    report = run("hledger", "-f", path, "balance", "--flat", "--no-total", "-O", "csv").stdout
    _, *rows = csv.reader(io.StringIO(report))
    amounts = {name: amount.split() for name, amount in rows}
    for unit, due in (("CHIPS", pooled_balances(awkward)), ("USD", OTHER_MONEY)):
        assert {name: Decimal(n) for name, (n, of) in amounts.items() if of == unit} == due
    assert run("hledger", "-f", path, "tags").stdout.split() == ["game", "method", "reverses"]
    assert 'Reversal - a"； b - a"； b' in run("hledger", "-f", path, "descriptions").stdout
    overstate_the_house(awkward)
    path.write_bytes(exported(awkward, "hledger"))
    assert "balance assertion" in run("hledger", "-f", path, "check").stderr.lower()


def test_beancount_accepts_the_export_and_agrees(awkward, tmp_path):
    (path := tmp_path / "books.beancount").write_bytes(export := exported(awkward, "beancount"))
    checked = run(sys.executable, "-m", "beancount.scripts.check", "--no-cache", path)
    assert (checked.returncode, checked.stdout + checked.stderr) == (0, "")
    directives, _, _ = loader.load_string(export.decode())
    totals, money = Counter(), Counter()
    for transaction in (one for one in directives if isinstance(one, Transaction)):
        for posting in transaction.postings:
            if posting.units.currency == "USD":
                money[posting.account.lower()] += posting.units.number
            else:
                totals[posting.account.partition(":")[2].lower()] += posting.units.number
    assert money == OTHER_MONEY
    assert without_zeros(totals) == pooled_balances(awkward)
    names = {one.meta.get("name") for one in directives if isinstance(one, Open)}
    assert names >= {*AWKWARD, "two lines 5"} - {"two\nlines"}
    overstate_the_house(awkward)
    path.write_bytes(exported(awkward, "beancount"))
    assert run(sys.executable, "-m", "beancount.scripts.check", "--no-cache", path).returncode == 1


def test_cash_can_be_told_from_cards_and_gifts(club):
    ann = club.player(chips=0)
    for amount, method in enumerate(Method, 1):
        club.do(deposit, Transfer(ann.id, amount, method), club.banker, club.now)
    club.do(close_night, 1, Count(counted=Decimal(100_001)), club.banker, club.now)
    due = {"cash": -100_001, "card": -2, "free": -3}
    rows = list(csv.DictReader(io.StringIO(exported(club, "csv").decode("utf-8-sig"))))
    in_csv, in_beancount = Counter(), Counter()
    for row in rows:
        in_csv[row["method"]] += int(row["amount"]) if row["account"] == "cash" else 0
    for each in loader.load_string(exported(club, "beancount").decode())[0]:
        if isinstance(each, Transaction):
            in_beancount[each.meta["method"]] += each.postings[-1].units.number
    assert without_zeros(in_csv) == in_beancount == due
    assert rows[-1]["detail"] == "night=1 opening_float=0 expected=100001 counted=100001"


def test_csv_balances_and_keeps_text_as_text(awkward):
    export = exported(awkward, "csv")
    assert export.startswith(b"\xef\xbb\xbfentry,time")
    rows = list(csv.DictReader(io.StringIO(export.decode("utf-8-sig"), newline="")))
    totals = Counter()
    for row in rows:
        totals[row["account"]] += int(row["amount"] or 0)
    assert without_zeros(totals) == balances(awkward)
    assert {int(row["entry"]) for row in rows} == set(range(1, awkward.read(head)[0] + 1))
    assert (rows[0]["time"], rows[0]["zone"]) == ("2026-03-08 08:00:00", "UTC+1300")
    assert {row["name"] for row in rows} >= {"'=1+1", 'a"; b', "Zoë 🎲", "two\n  lines 5"}
    assert "purpose=expense amount=42.5 currency=USD" in {row["detail"] for row in rows}
    assert all("'=1+1" in {row[column] for row in rows} for column in ("note", "table"))


@pytest.mark.parametrize("text", ["+1", "-1", "@x", "\tx", "007", "3/4", "TRUE", "May 5", "＝1"])
def test_what_a_spreadsheet_would_convert_is_marked_as_text(text):
    assert as_text(text) == f"'{text}"


def test_plain_text_is_left_alone_unless_a_formula_hides_in_it():
    assert [as_text(text) for text in ("May", "a\t=1", "a;=1")] == ["May", "a\t'=1", "a;'=1"]


def test_a_period_includes_its_start_and_not_its_end(club):
    days = [datetime(2026, 4, day, tzinfo=UTC) for day in (1, 2, 3)]
    for day in days:
        club.do(deposit, Transfer(None, day.day), club.banker, day)
    rows = csv.DictReader(exported(club, "csv", since=days[1], until=days[2]).decode().splitlines())
    assert [row["amount"] for row in rows] == ["2", "-2"]


def test_an_export_is_of_one_moment(club):
    with club.store.read() as session:
        number, _ = head(session)
        club.do(deposit, Transfer(None, 5), club.banker, club.now)
        write_export(session, ExportFormat.JOURNAL, output := io.BytesIO())
    assert len(lines_of(output.getvalue())) == number


def test_no_export_holds_an_erased_name(club, night):
    exports = {format: exported(club, format).decode().lower() for format in ExportFormat}
    assert [format for format, text in exports.items() if ERASED_NAME.lower() in text] == []
    assert all("former member" in exports[format] for format in ("csv", "hledger", "beancount"))
    lines = lines_of(exported(club))
    (erased,) = (line for line in lines if "note" in line["entry"] and "note" not in line)
    assert erased["entry"]["kind"] == "reversal"


def test_no_export_holds_the_seed_of_a_running_game(club, night):
    running = select(Game.server_seed).where(Game.ended_at.is_(None))
    seed = club.read(lambda session: session.scalars(running).one()).hex().encode()
    assert not any(seed in exported(club, format) for format in ExportFormat)
