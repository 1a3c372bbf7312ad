import pytest

from bank.cashier.transfers import Transfer, deposit
from bank.refusals import TryAgain
from tests.faults.simulation.driver import Fault, Moment, Saboteur
from tests.faults.simulation.model import Broken
from tests.faults.simulation.running import simulation
from tests.support.databases import DATABASES

REQUESTS = (
    *("deposit", "withdraw", "confirm", "reverse", "limit", "enter", "move", "leave", "clock"),
    *("void", "release", "decline", "sheets", "correct", "reprice", "close", "jackpot", "exclude"),
)
MUST_HAPPEN = {
    *(f"{request} done" for request in REQUESTS),
    *(f"{kind} paid" for kind in ("pay-table", "beat-the-bank", "pot")),
    *("repeated", "key_reused", "stale_move", "not_enough_chips", "limit_reached"),
    *("jackpot won", "added paid"),
    *Moment,
}


@pytest.mark.parametrize("database", DATABASES)
def test_no_chip_is_lost_in_a_night_of_faults(database):
    with simulation(database, seed=1) as run:
        run.run(400)
        # Any change to the bank's statements moves the faults, and so changes the whole run.
        while MUST_HAPPEN - run.seen.keys() and len(run.trace) < 5000:
            run.run(50)
        assert not MUST_HAPPEN - run.seen.keys()
        assert run.finish().replayed >= 10


@pytest.mark.parametrize("database", DATABASES)
def test_a_seed_replays_its_run_exactly(database):
    def trace_and_head(seed):
        with simulation(database, seed) as run:
            run.run(40)
            return run.trace, run.finish().head_hash

    first = trace_and_head(2)
    assert trace_and_head(2) == first


def test_the_model_notices_a_chip_that_nobody_asked_for():
    with simulation("sqlite", seed=1) as run:
        run.world.do(deposit, Transfer(None, 1), run.world.banker, run.world.now)
        with pytest.raises(Broken, match="house holds"):
            run.run(1)


def test_faults_reach_a_raw_cursor_as_the_drivers_own_error(store):
    saboteur, trouble = Saboteur(store.engine), store.engine.dialect.loaded_dbapi.OperationalError
    with store.engine.connect() as connection:
        cursor = connection.connection.driver_connection.cursor()
        saboteur.arm(Fault(Moment.STATEMENT, 2))
        assert cursor.execute("SELECT 1").fetchone() == (1,)
        with pytest.raises(trouble, match="simulated"):
            cursor.execute("SELECT 2")


def test_a_failed_commit_leaves_no_transaction_open(club):
    before = club.balance("house")
    Saboteur(club.store.engine).arm(Fault(Moment.COMMIT))
    with pytest.raises(TryAgain):
        club.do(deposit, Transfer(None, 5), club.banker, club.now)
    club.do(deposit, Transfer(None, 7), club.banker, club.now)
    assert club.balance("house") == before + 7
