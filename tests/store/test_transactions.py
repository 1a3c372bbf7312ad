import pytest
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from bank import ledger
from bank.cashier.transfers import Transfer, deposit
from bank.ledger import HOUSE
from bank.refusals import BadInput, TryAgain
from bank.store.models import Note
from bank.store.settings import change_settings, default_settings, read_settings
from tests.support.books import checked_journal


def test_a_reader_sees_one_moment_and_holds_up_no_writer(club):
    with club.store.read() as session:
        before = ledger.balance(session, HOUSE)
        club.do(deposit, Transfer(None, 5), club.banker, club.now)
        assert ledger.balance(session, HOUSE) == before
    assert club.balance(HOUSE) == before + 5


def test_database_trouble_says_try_again_writes_nothing_and_passes(club):
    before = checked_journal(club.store)

    def troubled(session):
        deposit(session, Transfer(None, 5), club.banker, club.now)
        if club.store.is_sqlite:
            # The file may grow no further, as on a full disk.
            session.execute(text("PRAGMA max_page_count = 1"))
            session.add(Note(entry=1, salt="", text="x" * 1_000_000))
        else:
            session.execute(text("SELECT pg_terminate_backend(pg_backend_pid())"))

    with pytest.raises(TryAgain):
        club.do(troubled)
    assert checked_journal(club.store) == before
    assert club.do(deposit, Transfer(None, 5), club.banker, club.now).number == len(before) + 1


def test_a_database_error_does_not_quote_the_values_sent(store):
    with pytest.raises(IntegrityError) as failure:
        store.write(lambda session: session.add(Note(entry=999, salt="", text="top secret")))
    assert "top secret" not in str(failure.value)


def test_settings_change_one_at_a_time_and_refuse_what_cannot_work(club):
    club.do(change_settings, time_zone="Europe/Dublin")
    for field, value in (
        ("time_zone", "Mars/Olympus"),
        ("time_zone", "Europe"),
        ("welcome_chips", -1),
        ("welcome_chips", 10**30),
    ):
        with pytest.raises(BadInput) as refusal:
            club.do(change_settings, **{field: value})
        assert refusal.value.field == field
    club.do(change_settings, welcome_chips=5)
    changed = {"time_zone": "Europe/Dublin", "welcome_chips": 5}
    assert club.read(read_settings) == default_settings().model_copy(update=changed)
