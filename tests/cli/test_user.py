import pytest

from bank.accounts import Role
from bank.accounts.passwords import matches
from bank.accounts.people import account_named
from bank.cli.user import ROLES
from bank.store.settings import change_settings
from tests.support.club import PASSWORD


def test_every_role_is_offered():
    assert set(ROLES) == set(Role)


def test_staff_are_added_and_listed(hooligan, club):
    command = ("user", "add", "Mary Ann", "--role", "cashier", "--password-stdin")
    assert hooligan(*command, typed=f"\ufeff{PASSWORD}\r\n").exit_code == 0
    assert matches(club.read(account_named, "mary ann").password_hash, PASSWORD)
    assert hooligan("user", "list").stdout.splitlines()[-1].split(None, 2) == [
        "2",
        "cashier",
        "Mary Ann",
    ]


def test_a_player_is_asked_twice_and_gets_the_welcome_chips(hooligan, club):
    club.do(change_settings, chips="play", welcome_chips=75)
    result = hooligan("user", "add", "Ann", "--role", "player", typed="246810\n246810\n")
    assert result.exit_code == 0
    assert "246810" not in result.output
    assert club.balance(club.read(account_named, "Ann")) == 75


def test_a_password_is_reset(hooligan, club):
    result = hooligan("user", "reset", "banker", "--password-stdin", typed="another long one")
    assert result.exit_code == 0
    assert matches(club.read(account_named, "Banker").password_hash, "another long one")


@pytest.mark.parametrize(
    ("command", "typed", "cause"),
    [
        ("add banker --role player --password-stdin", PASSWORD, "already called"),
        ("add Al --role banker --password-stdin", "123456", "Staff need a real password"),
        ("add Al --role player --password-stdin", "", "no password"),
        ("add Al --role player --password-stdin", b"\xff\xfe", "not UTF-8"),
        ("add Al --role player", "", "Stopped"),
        ("add Al --role king", "", "'king' is not one of"),
        ("reset Al", "", "Nobody here is called Al"),
    ],
)
def test_a_refusal_names_its_cause_and_adds_nobody(hooligan, club, command, typed, cause):
    result = hooligan("user", *command.split(), typed=typed)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert len(hooligan("user", "list").stdout.splitlines()) == 2


def test_someone_is_renamed_unless_the_name_is_taken(hooligan, club):
    ann, _ = club.player("Ann"), club.player("Bob")
    assert hooligan("user", "rename", "ann", "Ann Lee").exit_code == 0
    assert club.read(account_named, "Ann Lee").id == ann.id
    for old, new, cause in (("Ann Lee", "BOB", "already called"), ("Ann", "Di", "Nobody here")):
        result = hooligan("user", "rename", old, new)
        assert result.exit_code and cause in result.stderr


def test_a_roster_is_imported_whole_and_once(hooligan, club):
    def run(rows, *options):
        return hooligan("user", "import", "-", *options, typed=f"Name,Chips\nAl,20\n{rows}")

    refused = run("Bo,lots")
    assert refused.exit_code == 2 and "Line 3 (Bo, lots)" in refused.stderr
    assert "New: Bo, 5 chips" in run("Bo,5", "--dry-run").stdout
    assert "Already here" not in run("Bo,5").stdout
    assert run("Bo,5").stdout.count("Already here") == 2
    assert [club.balance(club.read(account_named, name)) for name in ("Al", "Bo")] == [20, 5]
