"""What a route needs from its surroundings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TypeVar, cast

from flask import Flask, current_app, g
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy.orm import Session

from bank.ops.timekeeper import Timekeeper
from bank.store.settings import Settings, read_settings
from bank.store.transactions import Store

T = TypeVar("T")

db = SQLAlchemy()


@dataclass
class Service:
    store: Store
    clock: Callable[[], datetime]
    folder: Path
    timekeeper: Timekeeper
    # Where other devices reach the bank, if that is not where this request did.
    address: str | None = None
    # By role: whom the demo's one-click sign-in lets a visitor be. Empty in a real bank.
    demo_accounts: dict[str, int] = field(default_factory=dict)


def service(app: Flask | None = None) -> Service:
    return cast(Service, (app or current_app).extensions["hooligan"])


def now() -> datetime:
    return service().clock()


def reading() -> Session:
    """The request's session, for showing things. Changes go through `write`."""
    return db.session()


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
