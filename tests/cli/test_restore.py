from click.testing import CliRunner

from bank.cli import main
from bank.ledger.journal import head


def test_the_backups_head_is_told_from_the_restored_banks(hooligan, club, tmp_path):
    club.enter(club.table(), club.player())
    backup, folder = str(tmp_path / "mid.bak"), str(tmp_path / "restored")
    hooligan("backup", backup)
    number, ending = club.read(head)
    said = CliRunner().invoke(main, ["restore", backup, "--data", folder]).stdout
    before, _, after = said.partition("Restored.")
    assert before.startswith("In the backup:")
    assert f"{number}:{ending}" in before
    new_head = after.partition("the restored bank's head is ")[2].strip()
    assert new_head.startswith(f"{number + 2}:")
    assert new_head in CliRunner().invoke(main, ["audit", "--data", folder]).stdout
