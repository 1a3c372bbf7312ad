"""Seasons, and running totals that follow from the seats and can always be counted again."""

from datetime import date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from bank.store.models.base import Base, ChosenId, Id


class RankedBy(StrEnum):
    AVERAGE = "average"
    BEST = "best"
    CHIPS = "chips"
    POINTS = "points"


class Season(Base):
    """It and its totals are changed only under the ledger's lock."""

    __tablename__ = "seasons"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Id]
    name: Mapped[str]
    first_day: Mapped[date]
    last_day: Mapped[date]
    # The midnights before and after those days, in the club's time zone.
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
    ranked_by: Mapped[RankedBy]
    min_games: Mapped[int]
    # For a night's first place, its second, and so on.
    points: Mapped[list[Any]]
    # How many of a player's nights earn points. None for all.
    best_nights: Mapped[int | None]


class _Figures:
    games: Mapped[int]
    # Games played for a low total stay out of these three.
    high_games: Mapped[int]
    sum_of_totals: Mapped[int]
    best: Mapped[int | None]
    won: Mapped[int]


class SeasonNight(_Figures, Base):
    """One player's part in one night of a season."""

    __tablename__ = "season_nights"
    __table_args__ = (
        Index(None, "season_id", "night", "won"),
        Index(None, "season_id", "night", "points"),
    )

    season_id: Mapped[ChosenId] = mapped_column(ForeignKey("seasons.id"))
    account_id: Mapped[ChosenId] = mapped_column(ForeignKey("accounts.id"))
    night: Mapped[ChosenId]
    points: Mapped[int] = mapped_column(server_default="0")


class SeasonTotal(_Figures, Base):
    """One player's nights, added up."""

    __tablename__ = "season_totals"
    __table_args__ = (Index(None, "season_id", "behind", "account_id"),)

    season_id: Mapped[ChosenId] = mapped_column(ForeignKey("seasons.id"))
    account_id: Mapped[ChosenId] = mapped_column(ForeignKey("accounts.id"))
    # The score negated, so that one index gives the best first and ties in a steady order.
    # None until they have played enough to be ranked.
    behind: Mapped[float | None]
