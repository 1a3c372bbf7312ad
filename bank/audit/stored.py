"""Auditing a database: its journal, and every table that repeats what the journal says."""

from itertools import groupby
from operator import itemgetter

from sqlalchemy.orm import Session

from bank.audit.checker import Checker
from bank.audit.memory import Data
from bank.audit.raw_tables import RawTables, Row
from bank.audit.report import Progress, Report
from bank.fairness import canonical
from bank.store.keys import public_key

_BATCH = 500
_SEARCH_COLUMNS = ("number", "kind", "at", "game_id", "table_id", "reverses")
_LEGS = "SELECT entry, account, amount, balance FROM legs ORDER BY entry"
_MISFILED_RECORDS = """
    SELECT r.entry, e.game_id, r.game_id FROM records r LEFT JOIN entries e ON e.number = r.entry
    WHERE e.game_id IS NULL OR e.game_id <> r.game_id
"""


def audit(
    session: Session, *, books_only: bool = False, progress: Progress | None = None
) -> Report:
    """The session must be a snapshot, as from `Store.read`."""
    checker = Checker(books_only=books_only)
    with RawTables(session) as tables:
        head = list(tables.rows(f"SELECT number, hash, {tables.as_text('at')} FROM head"))
        total = next(tables.rows("SELECT max(number) FROM entries"))[0] or 0
        _check_journal(checker, tables, progress, total)
        checker.findings.entry = checker.findings.game = None
        ending = (checker.memory.number, checker.hash, _as_stored(checker.memory.at))
        checker.findings.compare("its head", ending, head[0] if head else None)
        _check_balances(checker, tables)
        _check_odds(checker, tables)
        _check_key(checker, session)
        if not books_only:
            _check_games(checker, tables)
            for checker.findings.entry, game, filed_under in tables.rows(_MISFILED_RECORDS):
                checker.findings.add("the game that its record is filed under", game, filed_under)
    if progress:
        progress(total, total)
    return checker.report()


def _check_journal(
    checker: Checker, tables: RawTables, progress: Progress | None, total: int
) -> None:
    findings, balances = checker.findings, checker.memory.balances
    stored_legs = _StoredLegs(checker, tables)
    for row in tables.entries(with_records=not checker.books_only):
        body, stored_hash, record, salt, text, number = row[:6]
        legs = stored_legs.of(number)
        fields = checker.check(body, stored_hash, record, None if text is None else (salt, text))
        if fields is not None:
            if (columns := _search_columns(fields)) != row[5:]:
                for name, due, found in zip(_SEARCH_COLUMNS, columns, row[5:], strict=True):
                    findings.compare(f"its {name} column", due, found)
            due = {(number, name, amount, balances.get(name, 0)) for name, amount in fields["legs"]}
            if due != legs:
                subject = "its stored legs (account, amount, balance)"
                findings.add(subject, _listed(due - legs), _listed(legs - due))
        if progress and not checker.entries % _BATCH:
            progress(checker.entries, total)
    stored_legs.of(None)


class _StoredLegs:
    """Walks the legs table in step with the journal."""

    def __init__(self, checker: Checker, tables: RawTables) -> None:
        self._findings = checker.findings
        self._groups = groupby(tables.rows(_LEGS), key=itemgetter(0))
        self._next = next(self._groups, None)

    def of(self, number: int | None) -> set[Row]:
        """Reports any legs passed over on the way, which belong to no entry. None is the end."""
        while self._next is not None:
            entry, group = self._next
            if number is not None and type(entry) is int and entry > number:
                break
            legs = set(group)
            self._next = next(self._groups, None)
            if entry == number:
                return legs
            self._findings.entry = entry if type(entry) is int else None
            self._findings.game = None
            self._findings.add("the stored legs of a missing entry", None, _listed(legs))
        return set()


def _search_columns(fields: Data) -> Row:
    about = fields["data"].get
    at = _as_stored(fields["at"])
    return (
        fields["number"],
        fields.get("kind"),
        at,
        about("game"),
        about("table"),
        about("reverses"),
    )


def _as_stored(at: str) -> str:
    return f"{at[:10]} {at[11:23]}000"


def _listed(legs: set[Row]) -> str | None:
    return ", ".join(sorted(str(leg[1:]) for leg in legs)) or None


def _check_balances(checker: Checker, tables: RawTables) -> None:
    due = dict(checker.memory.balances)
    for account, chips in tables.rows("SELECT account, chips FROM balances"):
        checker.findings.compare(f"the stored balance of {account}", due.pop(account, 0), chips)
    for account, chips in due.items():
        checker.findings.add(f"the stored balance of {account}", chips, 0)


def _check_odds(checker: Checker, tables: RawTables) -> None:
    stored = {row[0]: row[1] for row in tables.rows("SELECT id, document FROM odds_versions")}
    for version in sorted(stored.keys() | checker.memory.odds.keys()):
        published = checker.memory.odds.get(version)
        due = canonical(published.document).decode() if published else None
        checker.findings.compare(f"odds version {version}", due, stored.get(version))


def _check_key(checker: Checker, session: Session) -> None:
    try:
        found = public_key(session)
    except (ValueError, TypeError):
        found = "a damaged one"
    checker.findings.compare("the key that signs receipts", checker.memory.public_key, found)


def _check_games(checker: Checker, tables: RawTables) -> None:
    ended = 0
    for (game,) in tables.rows("SELECT id FROM games WHERE ended_at IS NOT NULL"):
        if game in checker.memory.finished:
            ended += 1
        else:
            checker.findings.add(f"game {game}, which is over", "an entry that ends it", None)
    due = checker.memory.games_ended
    checker.findings.compare("the number of finished games stored", due, ended)
