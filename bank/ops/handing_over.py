"""A backup holds the seeds of running games, so the journal notes each way out for one."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.ledger import Draft, Entry, EntryKind


class Destination(StrEnum):
    DOWNLOAD = "download"
    SECOND_PLACE = "second-place"


def note_backup(session: Session, to: Destination, actor: Person, now: datetime) -> Entry:
    actor.require(Role.BANKER)
    return ledger.lock(session, now).post(Draft(EntryKind.BACKUP, data={"to": to.value}), actor.id)
