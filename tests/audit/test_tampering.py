"""Each forgery, on a real database and on its export, through the real commands."""

import json
from datetime import timedelta
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from bank.audit.database import audit
from bank.audit.journal_file import LONGEST_LINE_MB
from bank.audit.receipts import receipt_for
from bank.cashier.transfers import Transfer, deposit
from bank.cli import main
from bank.ledger.entries import timestamp
from bank.ledger.journal import head
from bank.ops.startup import open_store
from bank.refusals import NotFound
from bank.store.engine import sqlite_url
from tests.audit import forging
from tests.audit.forging import SEEN_BY_A_RECEIPT, SEEN_BY_THE_REPLAY, lines_of, rechain, text_of
from tests.audit.night import note_a_restore, play_a_night
from tests.support.club import START, Club


def last_receipt(club):
    return club.read(receipt_for, club.read(head)[0])


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    club = Club(open_store(sqlite_url(tmp_path_factory.mktemp("night")), START))
    play_a_night(club)
    kept = SimpleNamespace(export=forging.exported(club), receipt=last_receipt(club))
    club.store.engine.dispose()
    return kept


@pytest.fixture
def verify(tmp_path):
    def run(export, *receipts, head=None):
        (path := tmp_path / "books").write_bytes(export)
        arguments = ["verify", str(path), *(["--head", head] if head else [])]
        for number, receipt in enumerate(receipts):
            (path := tmp_path / f"receipt{number}.json").write_text(json.dumps(receipt, indent=1))
            arguments += ["--receipt", str(path)]
        return CliRunner(catch_exceptions=False).invoke(main, arguments)

    return run


def forged(export, forgery, *, rechained=True):
    forgery(lines := lines_of(export))
    if rechained:
        rechain(lines)
    return lines


def head_of(receipt):
    return f"{receipt['number']}:{receipt['hash']}"


def test_an_honest_export_bears_out_every_receipt(club, night, verify):
    receipts = [club.read(receipt_for, n) for n in range(1, club.read(head)[0] + 1)]
    result = verify(forging.exported(club), *receipts, head=head_of(receipts[4]).upper())
    assert result.exit_code == 0, result.output
    assert result.stdout.count("the export holds this entry") == len(receipts) + 1
    assert f"{night.games} replayed" in result.stdout
    for number in (0, len(receipts) + 1, 10**30):
        with pytest.raises(NotFound):
            club.read(receipt_for, number)


@pytest.mark.parametrize(
    "forgery",
    [*SEEN_BY_THE_REPLAY, *SEEN_BY_A_RECEIPT, forging.remove_a_fee, forging.change_the_key],
)
def test_only_a_cut_tail_gets_past_the_chain(honest, verify, forgery):
    result = verify(text_of(forged(honest.export, forgery, rechained=False)))
    assert result.exit_code == (0 if forgery is forging.cut_the_tail else 1)


def test_rehashing_an_export_and_a_database_does_not_fool_the_replay(club, night, verify):
    export = forging.exported(club)
    for forgery, finding in SEEN_BY_THE_REPLAY.items():
        lines = forged(export, forgery)
        result = verify(text_of(lines))
        assert (result.exit_code, finding in result.stdout) == (1, True), (forgery, result.stdout)
        forging.store_lines(club.store, lines)
        assert any(finding in str(found) for found in club.read(audit).findings), forgery


def test_a_believable_rewrite_of_the_database_is_exposed_by_a_receipt(club, night, verify):
    export, receipt = forging.exported(club), last_receipt(club)
    for forgery, fault in SEEN_BY_A_RECEIPT.items():
        forging.store_lines(club.store, forged(export, forgery))
        assert club.read(audit).findings == (), forgery
        rewritten = forging.exported(club)
        assert verify(rewritten).exit_code == 0
        for result in verify(rewritten, receipt), verify(rewritten, head=head_of(receipt)):
            assert (result.exit_code, fault in result.stdout) == (1, True), forgery


def test_a_game_cut_from_the_journal_is_missed_in_the_database(club, night):
    forging.store_lines(club.store, lines_of(forging.exported(club))[:-2])
    assert f"game {night.games}, which is over" in str(club.read(audit).findings[0])


def test_a_restore_is_named_for_what_it_lost_and_for_nothing_else(club, verify):
    def add_chips(chips):
        club.now += timedelta(minutes=1)
        return club.read(
            receipt_for, club.do(deposit, Transfer(None, chips), club.banker, club.now).number
        )

    kept, backup = add_chips(1), lines_of(forging.exported(club))
    lost = [add_chips(2), add_chips(3)]
    forging.store_lines(club.store, backup)
    restore = note_a_restore(club)
    export = forging.exported(club)
    named = f"restored from a backup in entry {restore.number}, at {timestamp(restore.at)}"
    assert verify(export, kept).exit_code == 0
    for receipt, fault in zip(lost, ("this entry differs", "ends before this entry"), strict=True):
        for result in verify(export, receipt), verify(export, head=head_of(receipt)):
            assert (result.exit_code, fault in result.stdout, named in result.stdout) == (
                1,
                True,
                True,
            )
    for result in (
        verify(export, add_chips(4)),
        verify(export, head=head_of(kept | {"hash": "0" * 64})),
        verify(export, lost[0] | {"signature": "00" * 64}),
    ):
        assert (result.exit_code, "restored" in result.stdout) == (1, False)


def test_a_signed_head_is_held_to_the_key_in_the_first_entry(honest, verify):
    signed = f"{head_of(honest.receipt)}:{honest.receipt['signature']}"
    assert verify(honest.export, head=signed.upper()).exit_code == 0
    for result, fault in (
        (verify(text_of(lines_of(honest.export)[:-1]), head=signed), "This bank signed that head"),
        (verify(honest.export, head=f"{head_of(honest.receipt)}:{'0' * 128}"), "not signed with"),
    ):
        assert (result.exit_code, fault in result.stdout) == (1, True)


def test_another_bank_is_named(honest, club, verify):
    other = club.read(receipt_for, 1)
    for result in verify(honest.export, other), verify(honest.export, head=head_of(other)):
        assert result.exit_code == 1
        assert "signed by another bank" in result.stdout
    later = verify(honest.export, head=head_of(last_receipt(club))).stdout
    assert "this entry differs" in later
    assert "names no key" in later


def test_a_changed_key_is_another_bank(honest, verify):
    export = text_of(forged(honest.export, forging.change_the_key))
    assert "signed by another bank" in verify(export, honest.receipt).stdout


@pytest.mark.parametrize(
    "change",
    [
        {"number": 3},
        {"hash": "0" * 64},
        {"public_key": "ab" * 32},
        {"public_key": "no hex"},
        {"signature": "00" * 64},
        {"signature": ""},
        {"entry": {"legs": [["player:2", 1000]]}},
        {"owed": 1000},
    ],
)
def test_an_altered_receipt_is_not_held_against_the_bank(honest, verify, change):
    result = verify(honest.export, honest.receipt | change)
    assert result.exit_code == 1
    assert "forged or altered" in result.stdout


def test_what_is_no_receipt_or_head_gives_status_2(honest, verify):
    receipt = json.dumps(honest.receipt, sort_keys=True).encode()
    record = json.dumps(forging.first(lines_of(honest.export), "void")["record"]).encode()
    for result, cause in (
        (verify(honest.export, []), "receipt0.json: This is not a receipt"),
        (verify(honest.export, honest.receipt | {"number": "3"}), "number"),
        (verify(honest.export, head="3:abc"), "all 64 hex digits"),
        (verify(json.dumps(lines_of(honest.export)).encode()), "one entry a line"),
        (verify(receipt), "This is a receipt"),
        (verify(record, honest.receipt), "need a journal"),
    ):
        assert (result.exit_code, cause in result.stderr) == (2, True), cause


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_checks_however_it_was_saved(honest, verify, encoding):
    lines = (json.dumps(dict(reversed(line.items()))) for line in lines_of(honest.export))
    export = "\r\n" + "\r\n \r\n".join(lines)
    assert verify(export.encode(encoding), honest.receipt).exit_code == 0


def test_an_export_cut_within_a_line_is_said_to_be_cut_short(honest, verify):
    for length in (1, 5, 40, *range(500, len(honest.export), 1499)):
        cut = honest.export[:length]
        if b"\n" not in honest.export[length - 1 : length + 1]:
            result = verify(cut)
            assert (result.exit_code, "cut short" in result.stderr) == (2, True), length


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"scribble", "Line 3 is not one whole JSON object"),
        (b'{"entry": "\xff"}', "Line 3 is not UTF-8"),
        (b"[]", "Line 3 needs"),
        (b'{"entry": {}, "hash": 7}', "Line 3 needs"),
        (b'{"entry": {}, "hash": "", "note": "x"}', "The note in line 3"),
        (b'{"hash": "", "entry": {"a": ' + b"[" * 500 + b"]" * 500 + b"}}", "nested too deeply"),
        (b"x" * LONGEST_LINE_MB * 2**20, f"{LONGEST_LINE_MB} MB is the most"),
    ],
    ids=range(7),
)
def test_a_malformed_line_is_named(honest, verify, line, cause):
    result = verify(b"\n".join([*honest.export.splitlines()[:2], line, b""]))
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
