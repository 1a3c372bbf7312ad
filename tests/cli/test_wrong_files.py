import pytest

from bank.games.records import record_text


@pytest.fixture
def journal(hooligan, club, tmp_path):
    path = str(tmp_path / "books.jsonl")
    hooligan("export", "--format", "journal", "--output", path)
    return path


def refusal(result):
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def test_other_copies_of_the_books_are_named_for_what_they_are(hooligan, journal, tmp_path):
    makers = {
        "a CSV export": "export --format csv --output",
        "an hledger export": "export --format hledger --output",
        "a beancount export": "export --format beancount --output",
        "a backup": "backup",
    }
    for number, (kind, command) in enumerate(makers.items()):
        path = str(tmp_path / f"file-{number}")
        hooligan(*command.split(), path)
        said = refusal(hooligan("verify", path))
        assert f"file-{number}: This is {kind}" in said
        assert said.endswith("hooligan export --format journal --output books.jsonl\n")
        said = refusal(hooligan("verify", journal, "--receipt", path))
        assert (kind in said, "not a receipt" in said) == (True, True)


def test_a_csv_export_is_known_after_a_spreadsheet_has_saved_it(hooligan, tmp_path):
    (path := tmp_path / "books.txt").write_text('"entry";"time";"zone"\n', "utf-16")
    assert "a CSV export" in refusal(hooligan("verify", str(path)))


def test_what_is_given_as_a_receipt_is_named(hooligan, club, journal, tmp_path):
    record, other = tmp_path / "game.json", tmp_path / "other.json"
    record.write_text(club.read(record_text, club.play(club.table(), club.player()).id))
    other.write_text('{"format": 1}')
    for path, cause in (
        (record, "a game's record, not a receipt"),
        (journal, "a journal export, not a receipt"),
        (other, 'it has no "public_key"'),
    ):
        assert cause in refusal(hooligan("verify", journal, "--receipt", str(path)))
