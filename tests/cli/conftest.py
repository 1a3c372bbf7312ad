import pytest
from click.testing import CliRunner

from bank.cli import main
from tests.support.databases import environment_for


@pytest.fixture
def database():
    return "sqlite"


@pytest.fixture
def hooligan(url):
    """Runs a command on the test's database."""

    def run(*arguments, typed=None):
        runner = CliRunner(env=environment_for(url), catch_exceptions=False)
        return runner.invoke(main, arguments, input=typed)

    return run
