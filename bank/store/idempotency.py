"""Doing a request once, however often it arrives."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from sqlalchemy import Executable, and_, bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from bank.refusals import BadText, KeyReused
from bank.store.models import IdempotencyKey
from bank.store.statements import dialect_of, upsert
from bank.words import _

KEPT_FOR = timedelta(days=2)
LONGEST_KEY = 255

Answer = dict[str, Any]

# Statements are built once, since that takes longer than running them.
_ROW = and_(
    IdempotencyKey.account_id == bindparam("account"), IdempotencyKey.key == bindparam("claimed")
)
_SAVE_ANSWER = update(IdempotencyKey).where(_ROW)


@dataclass(frozen=True)
class Claim:
    account_id: int
    key: str
    # A hash of the request's path and body.
    fingerprint: str

    def __post_init__(self) -> None:
        if not (0 < len(self.key) <= LONGEST_KEY and self.key.isprintable()):
            raise BadText(f"An idempotency key is 1 to {LONGEST_KEY} printable characters.")


def once(
    session: Session, claim: Claim | None, now: datetime, use_case: Callable[[Session], Answer]
) -> Answer:
    """The key is stored in the use case's own transaction, so a refusal is not remembered."""
    if claim is None:
        return use_case(session)
    row = {"account": claim.account_id, "claimed": claim.key}
    # On PostgreSQL this waits for a twin request that is still running.
    claimed = session.scalar(_claiming(dialect_of(session)), vars(claim) | {"used_at": now})
    if claimed is None:
        first = session.scalars(select(IdempotencyKey).where(_ROW), row).one()
        if first.fingerprint != claim.fingerprint or first.answer is None:
            raise KeyReused(_("That key was already used for a different request."))
        return dict(json.loads(first.answer))
    answer = use_case(session)
    session.connection().execute(_SAVE_ANSWER, row | {"answer": json.dumps(answer).encode()})
    return answer


@cache
def _claiming(dialect: str) -> Executable:
    return upsert(dialect, IdempotencyKey).on_conflict_do_nothing().returning(IdempotencyKey.key)


def forget_old_keys(session: Session, now: datetime) -> None:
    """Age is counted up to the newest key, so a clock that leaps ahead forgets none by itself."""
    newest = session.scalar(select(func.max(IdempotencyKey.used_at))) or now
    old = IdempotencyKey.used_at < min(now, newest) - KEPT_FOR
    session.execute(delete(IdempotencyKey).where(old))
