import csv
from datetime import UTC, datetime

import pytest

from bank.cashier.transfers import Transfer, deposit
from bank.cli.export import FORMATS
from bank.reports.exports import ExportFormat
from bank.store.settings import change_settings
from tests.audit.forging import exported
from tests.audit.night import tamper


def test_every_format_is_written_to_a_file_or_a_pipe(hooligan, club, tmp_path):
    assert tuple(ExportFormat) == FORMATS
    for format in ExportFormat:
        path = tmp_path / f"books{format.suffix}"
        assert hooligan("export", "--format", format.value, "--output", str(path)).exit_code == 0
        piped = hooligan("export", "--format", format.value, "--output", "-").stdout_bytes
        assert path.read_bytes() == piped == exported(club, format)
    assert hooligan("verify", str(tmp_path / "books.jsonl")).exit_code == 0


def test_days_are_the_clubs_even_when_the_clocks_change(hooligan, club):
    club.do(change_settings, time_zone="America/New_York")
    # 8 March has 23 hours there, from 05:00 to 04:00 UTC.
    for chips, moment in enumerate([(8, 4, 59), (8, 5, 0), (9, 3, 59), (9, 4, 0)], 1):
        club.do(deposit, Transfer(None, chips), club.banker, datetime(2026, 3, *moment, tzinfo=UTC))
    result = hooligan(
        *[
            "export",
            "--format",
            "csv",
            "--output",
            "-",
            "--since",
            "2026-03-08",
            "--until",
            "2026-03-08",
        ]
    )
    rows = csv.DictReader(result.stdout.splitlines())
    assert [row["amount"] for row in rows if row["account"] == "house"] == ["2", "3"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--format journal --since 2026-01-01", "are for CSV"),
        ("--format csv --since 2026-02-01 --until 2026-01-01", "later than"),
        ("--format csv --since 01/02/2026", "does not match"),
        ("--format csv --until 9999-12-31", "Use a year"),
    ],
)
def test_a_bad_period_is_refused(hooligan, options, cause):
    result = hooligan("export", "--output", "-", *options.split())
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_failed_export_leaves_the_old_file_and_nothing_else(hooligan, club, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (path := folder / "books.csv").write_text("last week")
    tamper(club.store, "UPDATE entries SET body = 'scribble' WHERE number = 3")
    result = hooligan("export", "--format", "csv", "--output", str(path))
    assert (result.exit_code, "Entry 3 is damaged" in result.stderr) == (2, True)
    assert (list(folder.iterdir()), path.read_text()) == ([path], "last week")


def test_a_missing_folder_is_named(hooligan, tmp_path):
    result = hooligan("export", "--format", "csv", "--output", str(tmp_path / "no" / "books.csv"))
    assert (result.exit_code, "books.csv: No such file" in result.stderr) == (2, True)


def test_the_database_is_never_the_output(hooligan, club, url):
    result = hooligan("export", "--format", "csv", "--output", url.database)
    assert (result.exit_code, "own database" in result.stderr) == (2, True)
    assert hooligan("audit").exit_code == 0


def test_an_earlier_export_is_replaced_but_never_a_backup(hooligan, club, tmp_path):
    backup, earlier = tmp_path / "precious.bak", tmp_path / "books.csv"
    hooligan("backup", str(backup))
    kept = backup.read_bytes()
    result = hooligan("export", "--format", "csv", "--output", str(backup))
    assert (result.exit_code, "precious.bak is a SQLite database" in result.stderr) == (2, True)
    assert backup.read_bytes() == kept
    for name in ("Ann", "Bob"):
        club.player(name)
        assert hooligan("export", "--format", "csv", "--output", str(earlier)).exit_code == 0
        assert name.encode() in earlier.read_bytes()
