"""Auditing a database: its journal, and every table that repeats what the journal says."""

from itertools import islice
from math import inf

from sqlalchemy.orm import Session

from bank.audit.checker import Checker
from bank.audit.report import AuditReport, Progress
from bank.audit.stored_legs import LegsDigest, StoredLegs
from bank.fairness import canonical
from bank.store.keys import public_key
from bank.store.raw_tables import RawTables, Row

_BATCH = 500
_MISFILED_RECORDS = """
    SELECT r.entry, e.game_id, r.game_id FROM records r LEFT JOIN entries e ON e.number = r.entry
    WHERE e.game_id IS NULL OR e.game_id <> r.game_id
"""


def audit(
    session: Session, *, books_only: bool = False, progress: Progress | None = None
) -> AuditReport:
    """The session must be a snapshot, as from `Store.read`."""
    checker = Checker(books_only=books_only)
    with RawTables(session) as tables:
        head = list(tables.rows(f"SELECT number, hash, {tables.as_text('at')} FROM head"))
        total = next(tables.rows("SELECT max(number) FROM entries"))[0] or 0
        digest = LegsDigest()
        _check_journal(checker, tables, digest, progress, total)
        if not digest.matches(tables):
            # Read again only to say where; all else that this reading finds is known already.
            _check_journal(Checker(books_only=True), tables, StoredLegs(checker.findings, tables))
        checker.findings.entry = checker.findings.game = None
        ending = (checker.books.number, checker.hash, _as_stored(checker.books.at))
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
    checker: Checker,
    tables: RawTables,
    stored_legs: LegsDigest | StoredLegs,
    progress: Progress | None = None,
    total: int = 0,
) -> None:
    findings, check, balance = checker.findings, checker.check, checker.books.balances.get
    rows = tables.entries(with_records=not checker.books_only)
    while True:
        legs: list[Row] = []
        games: dict[int, int | None] = {}
        checked = checker.entries
        batch = islice(rows, _BATCH)
        # Reading ahead is faster than turn and turn about, but records are too large for it.
        for row in list(batch) if checker.books_only else batch:
            body, stored_hash, record, salt, text, number, kind, at, game, table, undone = row
            fields = check(body, stored_hash, record, None if text is None else (salt, text))
            if fields is None:
                continue
            about = fields["data"]
            if number != fields["number"]:
                findings.add("its number column", fields["number"], number)
            if kind != fields.get("kind"):
                findings.add("its kind column", fields.get("kind"), kind)
            if at != (due := _as_stored(fields["at"])):
                findings.add("its at column", due, at)
            if game != about.get("game"):
                findings.add("its game_id column", about.get("game"), game)
            if table != about.get("table"):
                findings.add("its table_id column", about.get("table"), table)
            if undone != about.get("reverses"):
                findings.add("its reverses column", about.get("reverses"), undone)
            games[number] = findings.game
            for account, amount in fields["legs"]:
                legs.append((number, account, amount, balance(account, 0)))
        if checker.entries == checked:
            break
        stored_legs.expect(legs, games, number if type(number) is int else inf)
        if progress:
            progress(checker.entries, total)
    stored_legs.expect([], {}, inf)


def _as_stored(at: str) -> str:
    return f"{at[:10]} {at[11:23]}000"


def _check_balances(checker: Checker, tables: RawTables) -> None:
    due = dict(checker.books.balances)
    for account, chips in tables.rows("SELECT account, chips FROM balances"):
        checker.findings.compare(f"the stored balance of {account}", due.pop(account, 0), chips)
    for account, chips in due.items():
        checker.findings.add(f"the stored balance of {account}", chips, 0)


def _check_odds(checker: Checker, tables: RawTables) -> None:
    stored = {row[0]: row[1] for row in tables.rows("SELECT id, document FROM odds_versions")}
    for version in sorted(stored.keys() | checker.books.odds.keys()):
        published = checker.books.odds.get(version)
        due = canonical(published.document).decode() if published else None
        checker.findings.compare(f"odds version {version}", due, stored.get(version))


def _check_key(checker: Checker, session: Session) -> None:
    try:
        found = public_key(session)
    except (ValueError, TypeError):
        found = "a damaged one"
    checker.findings.compare("the key that signs receipts", checker.books.public_key, found)


def _check_games(checker: Checker, tables: RawTables) -> None:
    ended = 0
    for (game,) in tables.rows("SELECT id FROM games WHERE ended_at IS NOT NULL"):
        if game in checker.books.finished:
            ended += 1
        else:
            checker.findings.add(f"game {game}, which is over", "an entry that ends it", None)
    due = checker.books.games_ended
    checker.findings.compare("the number of finished games stored", due, ended)
