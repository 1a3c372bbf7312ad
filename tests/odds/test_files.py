import subprocess
import sys
from pathlib import Path

import pytest

from bank.odds import Band, BeatTheBank, odds_from_document, read_odds
from bank.odds.kinds.beat_the_bank import Ties
from bank.refusals import BadOdds

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests/cases"
FILES = sorted([*CASES.glob("odds/*.toml"), *ROOT.glob("config/presets/*.toml")])
TABLE = 'kind = "pay-table"\n[pays]\n"75-84" = "evens"\n'
POT = 'kind = "pot"\n[pot]\n'
BANK = 'kind = "beat-the-bank"\n[bank]\n'
CAFE = 'name = "Café"\n' + TABLE


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_every_file_reads_and_round_trips(file):
    odds = read_odds(file.read_bytes())
    assert read_odds(odds.to_toml()) == odds


def test_the_saturday_preset():
    odds = read_odds((ROOT / "config/presets/saturday.toml").read_bytes())
    assert (odds.name, odds.min_fee, odds.max_fee) == ("Saturday night", 5, 100)
    assert odds.terms == read_odds((CASES / "odds/saturday.toml").read_bytes()).terms
    assert odds.terms.bands == (
        Band(75, 84, 2),
        Band(85, 94, 4),
        Band(95, 104, 8),
        Band(105, None, 26),
    )


def test_the_banks_terms():
    odds = read_odds((CASES / "odds/bank-head-start-5.toml").read_bytes())
    assert odds.terms == BeatTheBank(2, 5, Ties.PUSH)


def test_defaults():
    odds = read_odds(TABLE)
    assert (odds.name, odds.min_fee, odds.max_fee, odds.hints) == ("Untitled odds", 1, 1000, True)
    assert read_odds(POT + "split = [100]").hints is False
    assert read_odds(TABLE, name="Friday").name == "Friday"
    assert read_odds(CAFE, name="Friday").name == "Café"


@pytest.mark.parametrize(
    "data",
    [
        *(CAFE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252", "utf-32")),
        CAFE.replace("\n", "\r\n"),
        "Name = “Café”\nKIND = ‘Pay–Table’\nhints = True\n[Pays]\n“75–84” = “Evens” # fair",
    ],
)
def test_files_as_people_save_them(data):
    assert read_odds(data) == read_odds(CAFE)


def test_curly_quotes_within_text_are_kept():
    assert read_odds('notes = "Say “H”"\nhints = TRUE\n' + TABLE).notes == "Say “H”"


@pytest.mark.parametrize(
    ("text", "field", "cause"),
    [
        ((CASES / "odds-files/misspelt.toml").read_text(), "rules.pasing", "Line 4.*'passing'"),
        (TABLE + '"84+" = "3 to 1"', "pays", "Lines 3 and 4.* both cover 84"),
        (TABLE + '"85+" = 3', "pays", "Line 4.*'3 to 1' or '3 for 1'"),
        (TABLE + '"85+" = 03:01:00', "pays", "Line 4.*time"),
        (TABLE + "85+ = evens", None, "Line 4.*in quotes"),
        (TABLE + '"75-84" = "push"', None, "Line 4.*already set"),
        (TABLE + "".join(f'{100 + n} = "push"\n' for n in range(500)), "pays", "500 bands"),
        (TABLE + "[fee]\nmin = 0", "fee.min", "Line 5.*at least 1"),
        (TABLE + "[fee]\nmin = 9\nmax = 8", "fee.min", "above the largest"),
        (TABLE + "[fee]\nmax = 1000000001", "fee.max", "1,000,000,000"),
        (TABLE + "[fee]\nmax = true", "fee.max", "whole number"),
        (TABLE + "[fee]\nhints = true", "fee.hints", "above every section"),
        (TABLE + "[bonus]\nfive = 0.5", "bonus.five", "percentage"),
        (TABLE + "[rules]\nhooligan_points = 101", "rules.hooligan_points", "1 to 100"),
        (TABLE + "[rules]\nhooligan_points = 0x" + "f" * 9000, "rules.hooligan_points", "most"),
        (TABLE + "[pot]\nsplit = [100]", "pot", "belongs to the kind 'pot'"),
        ('kind = "pay-table"', "pays", "needs a"),
        ('kind = "pay-table"\n[pays]', "pays", "at least one band"),
        ('kind = "poker"', "kind", "Choose from"),
        ('Kind = "pot"\n' + TABLE, "kind", "set twice"),
        (f'name = "{"x" * 61}"\n' + TABLE, "name", "60 characters"),
        ('name = "a\\nb"\n' + TABLE, "name", "one line"),
        ('name = "\ud800"\n' + TABLE, "name", "cannot be stored"),
        ('notes = "\\u0000"\n' + TABLE, "notes", "cannot be stored"),
        (f'notes = "{"x" * 501}"\n' + TABLE, "notes", "500 characters"),
        (BANK + "head_start = 1", "bank.odds", "missing"),
        (BANK + 'odds = "lose"', "bank.odds", "fee back"),
        (BANK + 'odds = "evens"\nties = "draw"', "bank.ties", "'push', 'lose' or 'win'"),
        ("hints = true\n" + POT + "split = [100]", "hints", "never has hints"),
        (POT + "split = [60, 30]", "pot.split", "add up to 90"),
        (POT + "split = [30, 70]", "pot.split", "place above"),
        (POT + "split = [100, 0]", "pot.split", "at least 1"),
        (POT + f"split = {[1] * 101}", "pot.split", "100 places"),
        (POT + 'split = [100]\nrake = "100%"', "pot.rake", "less than 100%"),
        ("#" * 65537, None, "64 KB"),
        (" \n", None, "empty"),
        (b"PK\x03\x04\0\0", None, "not a plain text"),
        ("a = " + "[" * 30000, None, "nested too deeply"),
        ("a." * 30000 + "a = 1", None, "nested too deeply"),
        ("a = " + "9" * 9000, None, "far too long"),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_refusals_name_the_place_and_the_cause(text, field, cause):
    with pytest.raises(BadOdds, match=cause) as refusal:
        read_odds(text)
    assert refusal.value.field == field


def test_a_document_is_refused_without_line_numbers():
    with pytest.raises(BadOdds, match=r"^fee\.min: This must be a whole number"):
        odds_from_document({"kind": "pot", "pot": {"split": [100]}, "fee": {"min": "5"}})


def test_importing_odds_does_not_load_numpy():
    check = "import sys, bank.odds; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0
