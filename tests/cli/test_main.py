import subprocess
import sys
from importlib.metadata import version

import click
import pytest
from click.testing import CliRunner

from bank.cli import main
from bank.cli.serve import announce
from tests.support.databases import environment_for


def test_help_names_the_commands_and_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "bank.cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in done.stdout for name in ("serve", "demo", "user", "audit", "verify"))
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"sqlalchemy", "flask", "pydantic", "rich", "uvicorn"}


def test_version():
    assert version("hooligan-bank") in CliRunner().invoke(main, ["--version"]).stdout


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "hooligan.db").write_text("Dear diary" * 100)
    result = CliRunner().invoke(main, ["audit", "--data", str(tmp_path)])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "hooligan.db: file is not a database" in result.stderr


def test_database_trouble_after_opening_is_a_sentence(hooligan, store):
    store.write(lambda session: session.connection().exec_driver_sql("DROP TABLE legs"))
    result = hooligan("audit")
    assert result.exit_code == 2
    assert "The database could not be used" in result.stderr
    assert "legs" in result.stderr


def every_command(command=main):
    yield command
    for inner in getattr(command, "commands", {}).values():
        yield from every_command(inner)


def test_help_explains_every_option_and_cuts_no_summary_short():
    options = [each for command in every_command() for each in command.params]
    assert [each.name for each in options if isinstance(each, click.Option) and not each.help] == []
    for group in ([], ["user"]):
        shown = CliRunner().invoke(main, [*group, "--help"], terminal_width=78).stdout
        assert "..." not in shown.partition("Commands:")[2]


def test_a_name_that_the_console_cannot_spell_stops_nothing(url, club):
    club.player("Zoë 李")
    runner = CliRunner(charset="cp1252", env=environment_for(url), catch_exceptions=False)
    assert "Zoë ?" in runner.invoke(main, ["user", "list"]).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_qr_code_is_drawn_with_what_the_console_has(encoding):
    with CliRunner(charset=encoding).isolation() as (printed, *_):
        sys.stdout.reconfigure(errors="replace")
        announce("The bank", "http://127.0.0.1:8000", lan=True)
        sys.stdout.flush()
        drawn = printed.getvalue().decode(encoding)
    assert "?" not in drawn
    assert len(drawn.splitlines()) > 15


@pytest.mark.parametrize("command", ["audit", "backup out", "export --format csv --output out"])
def test_a_mistyped_folder_is_not_passed_off_as_the_bank(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, [*command.split(), "--data", "tpyo"])
    assert result.exit_code == 0
    assert f"{tmp_path / 'tpyo' / 'hooligan.db'} is empty" in result.stderr


def test_a_bank_in_use_brings_no_warning(hooligan, club):
    assert hooligan("audit").stderr == ""
