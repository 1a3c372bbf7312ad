"""When the database fails: what people are told, and what is logged."""

import logging
import time

from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from bank.store.bank_file import is_corruption
from bank.words import _

# A full disk, a lost connection, a deadlock or a busy pool: nothing that the caller did wrong.
DATABASE_TROUBLE = (OperationalError, PoolTimeout)
TRY_AGAIN = _("The bank cannot reach its books just now. Please try again.")
BOOKS_GONE = _("The bank's books have gone from its disk, so nothing more can be recorded.")
BOOKS_DAMAGED = _("The file that holds the bank's books is damaged.")
BOOKS_WENT_BACK = _(
    "The bank is waiting for its banker, because these are not its latest books. "
    "Banker: open the bank's icon on its computer, or the link that it printed."
)
SECONDS_BETWEEN_REPEATS = 10
_READ_ONLY = "25006"

_log = logging.getLogger(__name__)
_latest = ("", 0.0)


def from_the_driver(error: BaseException) -> BaseException:
    return getattr(error, "orig", None) or error


def cause_of(error: BaseException) -> str:
    """Only the driver's first line: later ones, and SQLAlchemy's, may quote what was stored."""
    original = from_the_driver(error)
    return str(original).partition("\n")[0] or type(original).__name__


def is_read_only(error: BaseException) -> bool:
    return getattr(from_the_driver(error), "sqlstate", None) == _READ_ONLY


def is_damage(error: BaseException) -> bool:
    return is_corruption(from_the_driver(error))


def log_cause(error: BaseException) -> None:
    """A whole hall may be retrying, so a cause that was just logged is not repeated."""
    global _latest
    cause, now = cause_of(error), time.monotonic()
    if cause != _latest[0] or now - _latest[1] > SECONDS_BETWEEN_REPEATS:
        _latest = cause, now
        _log.warning("The database did not answer: %s", cause)
