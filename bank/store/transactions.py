"""The one place that commits."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

from sqlalchemy import Engine
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session

from bank.refusals import TryAgain
from bank.store.engine import WRITING

T = TypeVar("T")

# A full disk, a lost connection, a deadlock or a busy pool: nothing that the caller did wrong.
DATABASE_TROUBLE = (OperationalError, PoolTimeout)
REST_TO_WORK = 3
LONGEST_REST = 0.05
TRY_AGAIN = "The bank cannot reach its books just now. Please try again."


class Store:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        # The ledger talks to the driver itself, so the driver's own errors arrive too.
        driver = engine.dialect.loaded_dbapi
        self._trouble = (*DATABASE_TROUBLE, driver.OperationalError, driver.InterfaceError)
        # Threads that queue here are served far more evenly than by SQLite's busy timeout.
        self._writers: AbstractContextManager[object] = (
            threading.Lock() if self.is_sqlite else nullcontext()
        )

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A snapshot: everything read through it is of one moment, and holds up no writer."""
        with Session(self.engine) as session:
            if not self.is_sqlite:
                session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
            yield session

    def write(self, use_case: Callable[[Session], T]) -> T:
        """Runs a use case in one transaction: all of it is stored, or none."""
        try:
            with self._writers, Session(self.engine, expire_on_commit=False) as session:
                session.connection(execution_options={WRITING: True})
                answer = use_case(session)
                session.commit()
        except self._trouble as error:
            raise TryAgain(TRY_AGAIN) from error
        return answer

    def write_until_done(self, step: Callable[[Session], bool]) -> None:
        """For long work: `step` does a little, and says whether there is more. It rests between
        steps, since Python's locks would let it straight back in ahead of those who wait."""
        is_unfinished = True
        while is_unfinished:
            began = time.monotonic()
            is_unfinished = self.write(step)
            time.sleep(min(REST_TO_WORK * (time.monotonic() - began), LONGEST_REST))
