"""Column types and naming shared by every model."""

from datetime import UTC, datetime
from enum import Enum as PythonEnum
from enum import StrEnum
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, BigInteger, DateTime, Dialect, Enum, Integer, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, mapped_column
from sqlalchemy.types import TypeDecorator

# SQLite numbers rows by itself only for a key spelled INTEGER, which there holds 64 bits anyway.
WHOLE = BigInteger().with_variant(Integer(), "sqlite")

Id = Annotated[int, mapped_column(primary_key=True)]
ChosenId = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as plain UTC because SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _values(members: type[PythonEnum]) -> list[str]:
    return [member.value for member in members]


class Base(DeclarativeBase):
    # Alembic's batch mode on SQLite silently drops constraints that have no name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        int: WHOLE,
        str: Text(),
        datetime: Moment(),
        StrEnum: Enum(StrEnum, native_enum=False, length=20, values_callable=_values),
        dict[str, Any]: JSON(),
        list[Any]: JSON(),
    }
