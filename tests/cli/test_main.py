import subprocess
import sys
from importlib.metadata import version

from click.testing import CliRunner

from bank.cli import main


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
