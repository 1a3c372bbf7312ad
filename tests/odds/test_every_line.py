"""Every line of a file is read, refused, or listed as skipped."""

import csv
import io
import json
from datetime import date, time, timedelta
from pathlib import Path

import pytest
from hypothesis import given

from bank.odds import Band, odds_from_document, odds_to_csv, read_odds, read_odds_file
from bank.refusals import BadOdds
from tests.odds.test_any_file import documents, quick
from tests.support.workbooks import ods, xls, xlsx

ROOT = Path(__file__).parents[2]
LOCAL = [c["text"] for c in json.loads((ROOT / "tests/cases/local-odds.json").read_text())["cases"]]
CLEAN = "total,odds\n75-84,evens\n85+,500 chips\n"
ROWS = [["Friday"], [], ["From", "To", "Pays"], [75, 84, "evens"], [85, None, "500 chips"]]


def test_all_that_is_passed_over_is_listed():
    reading = read_odds_file(
        "Friday\nSum,Pays,Edge\n# 110+,50 to 1\n75-84,evens,3%\n85+,500 chips\n"
        "29 or less,Loss\nAll other,0\nAsk the banker"
    )
    assert reading.odds == read_odds(CLEAN)
    assert reading.skipped == (
        "The column 'Edge' was not read.",
        "Line 1 ('Friday') is not a band, so it was skipped.",
        "Line 3 ('# 110+,50 to 1') is a comment, so it was skipped.",
        "Line 6 ('29 or less, Loss') pays nothing, so it was skipped.",
        "Line 7 ('All other, 0') pays nothing, so it was skipped.",
        "Line 8 ('Ask the banker') is not a band, so it was skipped.",
    )


def test_a_first_row_in_chips_is_no_title():
    with pytest.raises(BadOdds, match=r"Line 1.*not a total"):
        read_odds("Top,500 chips\n75-84,evens")


def test_all_other_totals_may_win_something():
    bands = read_odds("All other,push\n10-19,loss\n80 or 81,x10").terms.bands
    assert bands == (Band(0, 9, 1), Band(20, 79, 1), Band(80, 81, 10), Band(82, None, 1))


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("7S,evens\n80,3\nOct-20,3:01\n90+,evens\n95,loss", ["1", "2", "3", "3", "4 and 5"]),
        ('kind = "pay-table"\n[pays]\n7S = "evens"\n80 = 3\n90 = "1.000 to 1"', ["3", "4", "5"]),
        ('kind = "pot"\nnmae = "x"\n[pot]\nsplt = [100]\nadded = "5"', ["2", "4", "5"]),
    ],
)
def test_every_bad_cell_is_named_at_once(text, places):
    with pytest.raises(BadOdds) as refusal:
        read_odds(text)
    named = [line.split(":")[0].split(",")[0] for line in refusal.value.message.split("\n")]
    assert sorted(place.split(" ", 1)[1] for place in named) == places


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("75-84,1:1\n105+,1:12", "Line 2: This could be '1 to 12' or '12 to 1'"),
        ("60-84,1:1\nunder 20,1/12", "'12 to 1'"),
        ('kind = "pay-table"\n[pays]\n75 = "1:1"\n105 = "1:12"', "Line 4.*'12 to 1'"),
        ("125+;2.500 to 1", "Write 2500 or 2.5"),
        ("Top prize,25\n75-84,evens", "Line 1 .'Top prize, 25'. is not understood"),
        ("Less than 40, five to one\n75-84,evens", "Line 1.*'five to one' cannot be read"),
        ("Less than 40, five to one\nTotal,Odds\n75+,evens", "Line 1 looks like a band"),
        ("Total,Odds,Winnings\n75+,5:2,2:1", "either 'Odds' or 'Winnings'"),
        ("Total (under),Pays\n40,2:1", r"'Total \(under\)' is not understood"),
        ("Total,Pays (per 10)\n80+,20 chips", r"'Pays \(per 10\)' is not understood"),
        ("Total (to 1),Pays\n80+,2", "is not understood"),
        ("Total to beat,Pays\n80,2:1", "'Total to beat, Pays'. is not understood"),
        ("Punkte (ab);Gewinn\n80;2:1", "is not understood"),
        ("Total,Pays (to 1)\n80+,3x", "Line 2.*heading differ"),
        ("Total,Pays (for 1)\n80+,evens", "Line 2.*heading differ"),
        ("Total,Pays (to 1)\n80+,1.500", "Write 1500 or 1.5"),
        ("Total (at least),Pays\n80-90,2:1", "Line 2.*one total"),
        ("Total (at least),Pays\n80,2:1\n80,3:1", "both cover 80"),
    ],
)
def test_what_is_not_understood_or_has_two_readings_is_refused(text, cause):
    with pytest.raises(BadOdds, match=cause):
        read_odds(text)


def test_short_odds_are_read_where_they_are_likely_or_spelt_out():
    for text in ("60-79,1:12\n80+,1.125 to 1", "75-84,evens\n105+,1 to 12"):
        assert "1 to 12" in [band.wording for band in read_odds(text).terms.bands]


def test_three_decimals_keep_their_meaning():
    document = {"kind": "pay-table", "pays": {"75+": "1.125 to 1"}, "bonus": {"five": "1.000%"}}
    stored = odds_from_document(document).to_document()
    assert (stored["pays"], stored["bonus"]) == ({"75+": "9 to 8"}, {"five": "1%"})


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_the_sheet_that_holds_odds_is_found(save):
    reading = read_odds_file(save({"Rota": [["Ann", 3]], "Odds": ROWS}))
    assert reading.odds == read_odds(CLEAN)
    assert reading.skipped[0] == "The sheet 'Rota' was not read."


def test_two_sheets_of_odds_are_refused_unless_one_is_hidden():
    sheets = {"Old": [["75+", "evens"]], "New": ROWS}
    with pytest.raises(BadOdds, match="'Old' and 'New' each hold odds"):
        read_odds(xlsx(sheets))
    assert read_odds(xlsx(sheets, hidden=["Old"])) == read_odds(CLEAN)


@pytest.mark.parametrize("workbook", [xlsx, xls])
def test_a_row_of_errors_does_not_vanish(workbook):
    assert read_odds(workbook({"Odds": ROWS})) == read_odds(CLEAN)
    with pytest.raises(BadOdds, match="shows an error, such as #REF!"):
        read_odds(workbook({"Odds": [*ROWS, ["#REF!"] * 3]}))


def test_cells_that_a_workbook_converted_are_refused():
    rows = [[date(2025, 10, 20), time(3, 1)], [90, timedelta(hours=25, minutes=1)], [91, 0.25]]
    with pytest.raises(BadOdds, match=r"1.*date.*\n.*1.*time.*\n.*2.*time.*\n.*3.*0.25 could be"):
        read_odds(xlsx({"Odds": rows}))


@quick
@given(documents)
def test_any_odds_come_back_from_csv(document):
    odds = odds_from_document(document)
    reading = read_odds_file(odds_to_csv(odds))
    assert (reading.odds, reading.skipped) == (odds, ())


def test_local_prizes_come_back_from_csv():
    for odds in map(read_odds, LOCAL):
        assert read_odds(odds_to_csv(odds)) == odds


def test_a_csv_gives_a_spreadsheet_nothing_to_run_or_convert():
    pays = {"10-12": "3:1", "13": "lose", "95+": "5/2"}
    text = {"name": "=1+1;=2", "notes": '@a" , b\n# c\t-1  \u200b'}
    odds = odds_from_document({"kind": "pay-table", "pays": pays} | text)
    written = odds_to_csv(odds).decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(written)))
    assert rows[1:4] == [["10 to 12", "3 to 1"], ["13", "lose"], ["95 or more", "5 to 2"]]
    assert not any(cell[0] in "=+-@" or ";" in cell for row in rows for cell in row)
    assert read_odds(written) == read_odds(xlsx({"Odds": rows})) == odds


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("fee.mni,5", "Line 5.*Did you mean 'min'"),
        ("name,A\nname,B", "Line 6.*already set"),
        ("fee,5\nfee.min,5", "Line 6.*already set"),
        ("name", "Line 5.*one value"),
        ("90+,evens", "Line 5.*Unknown key"),
    ],
)
def test_bad_settings_are_refused_by_line(settings, cause):
    with pytest.raises(BadOdds, match=cause):
        read_odds(f"{CLEAN}Setting,Value\n{settings}")
