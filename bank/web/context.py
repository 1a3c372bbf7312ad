"""What a route needs from its surroundings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from flask import Flask, current_app, g
from sqlalchemy.orm import Session

from bank.backups.monitor import Backups
from bank.ops.scheduler import Scheduler
from bank.reports.takings import Counted
from bank.store.settings import Settings, read_settings
from bank.store.state_dir import StateDir
from bank.store.transactions import Store
from bank.web.extensions import db

T = TypeVar("T")


class Visit(NamedTuple):
    """From another device, to one of this computer's addresses."""

    to: str
    at: datetime


@dataclass
class Service:
    store: Store
    clock: Callable[[], datetime]
    folder: Path
    scheduler: Scheduler
    # Where other devices reach the bank, if that is not where this request did.
    address: str | None = None
    # Of a bank that listens on every network, whose address may change during the evening.
    room_port: int = 0
    last_visit: Visit | None = None
    # Only `hooligan serve` can be stopped from a page, or tries to keep the computer awake.
    stop: Callable[[], None] | None = None
    may_sleep: bool = False
    # None once there is a banker, unless the books have gone back.
    setup_token: str | None = None
    upload_token: str = ""
    # By role: whom the demo's one-click sign-in lets a visitor be. Empty in a real bank.
    demo_accounts: dict[str, int] = field(default_factory=dict)
    # By game and language: a version, and its crowd's sheets as they were drawn for it.
    drawn_sheets: dict[tuple[int, str], tuple[object, list[Any]]] = field(default_factory=dict)
    # So that Books reads a closed night only once.
    counted_nights: dict[str, Counted] = field(default_factory=dict)

    @property
    def state_dir(self) -> StateDir:
        return self.scheduler.state_dir

    @property
    def backups(self) -> Backups:
        return self.scheduler.backups


def service(app: Flask | None = None) -> Service:
    return cast(Service, (app or current_app).extensions["hooligan"])


def now() -> datetime:
    return service().clock()


def reading() -> Session:
    """The request's snapshot, for showing things. Changes go through `write`."""
    return service().store.as_snapshot(db.session())


def store() -> Store:
    """Lets go of the request's connection first, so that a waiting writer holds none."""
    db.session.remove()
    return service().store


def write(use_case: Callable[[Session], T]) -> T:
    return store().write(use_case)


def settings() -> Settings:
    if "settings" not in g:
        g.settings = read_settings(reading())
    return cast(Settings, g.settings)
