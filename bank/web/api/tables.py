"""Odds, the tables that offer them, and pausing play."""

from typing import Any

from pydantic import Field
from sqlalchemy.orm import Session
from typing_extensions import TypedDict

from bank.accounts import OVERSEERS
from bank.games.storing import games_with_status
from bank.ledger.entries import timestamp
from bank.odds import Kind, read_odds_file
from bank.odds.solver import price
from bank.rules import Pace
from bank.store import models
from bank.tables import managing, publishing
from bank.tables.invitations import MOST_INVITED, invited_to
from bank.tables.jackpots import jackpots_on_offer
from bank.tables.managing import LONGEST_TURN_SECONDS, MOST_SEATS, TablePlan
from bank.web.api.routing import BANKER, SIGNED_IN, Body, Id, Paging, perform, route
from bank.web.auth import me
from bank.web.context import now, reading
from bank.web.views.stakes import may_see_stakes

_A_POT = 'name = "Pot"\nkind = "pot"\n[pot]\nsplit = [70, 30]\n'


class OddsBody(Body):
    text: str = Field(description="An odds file: TOML, or a pay table as CSV.", examples=[_A_POT])
    accept_risk: bool = Field(False, description="Needed for a return outside 75% to 100%.")


class RepriceBody(Body):
    odds: Id


class TableBody(RepriceBody):
    name: str
    seats: int = Field(ge=1, le=MOST_SEATS)
    pace: Pace = Pace.TURNS
    turn_seconds: int | None = Field(
        None,
        ge=0,
        le=LONGEST_TURN_SECONDS,
        description="0 for no clock. By default a shared table has 60, and a table for one none.",
    )
    scored: bool = Field(False, description="Real dice, which staff score at the desk.")
    invited: list[Id] | None = Field(
        None,
        min_length=1,
        max_length=MOST_INVITED,
        description="The accounts that may sit. By default, any player may.",
        examples=[None],
    )


class OpenBody(Body):
    open: bool


class PauseBody(Body):
    paused: bool


class Odds(TypedDict):
    id: int
    name: str
    kind: Kind
    published_at: str
    document: dict[str, Any]


class PricedOdds(Odds):
    """`price` is what `hooligan odds --json` prints."""

    price: dict[str, Any]


class PublishedOdds(PricedOdds):
    """`skipped` names each line of the text that was not read. `warnings` is empty, since what is
    doubtful is refused."""

    skipped: list[str]
    warnings: list[str]


class OddsPage(TypedDict):
    odds: list[Odds]
    next: int | None


class Table(TypedDict):
    """`paused` is true while either this table or the whole room is paused.
    `best_return` is at the smallest fee, and `lowest_return` at the largest.
    `jackpot` is the prize that the next fee plays for, if there is one.
    `invited` is null where anyone may sit."""

    id: int
    name: str
    odds: int
    kind: Kind
    best_return: float
    lowest_return: float
    jackpot: int | None
    min_fee: int
    max_fee: int
    seats: int
    pace: Pace
    turn_seconds: int | None
    scored: bool
    invited: list[int] | None
    open: bool
    paused: bool


class Gathering(TypedDict):
    """A game with people waiting in it. It keeps its `odds`, even if the table's have changed.

    Unless it is a pot, `fees` is empty for all but its players and staff.
    """

    game: int
    odds: int
    names: list[str]
    fees: list[int]


class ListedTable(Table):
    gathering: Gathering | None


class Tables(TypedDict):
    tables: list[ListedTable]


class Room(TypedDict):
    paused: bool


def _odds(version: models.OddsVersion) -> Odds:
    return {
        "id": version.id,
        "name": version.odds.name,
        "kind": version.odds.kind,
        "published_at": timestamp(version.published_at),
        "document": version.odds.to_document(),
    }


def _priced(version: models.OddsVersion) -> PricedOdds:
    return {**_odds(version), "price": price(version.odds).to_json()}


def _table(session: Session, table: models.Table) -> Table:
    odds = table.odds_version.odds
    return {
        "id": table.id,
        "name": table.name,
        "odds": table.odds_version.id,
        "kind": odds.kind,
        "best_return": publishing.published_return(odds),
        "lowest_return": publishing.published_return(odds, odds.max_fee),
        "jackpot": jackpots_on_offer(session, [table])[table.id].prize,
        "min_fee": odds.min_fee,
        "max_fee": odds.max_fee,
        "seats": table.seats,
        "pace": table.pace,
        "turn_seconds": table.turn_seconds,
        "scored": table.uses_real_dice,
        "invited": _invited(session, table),
        "open": table.is_open,
        "paused": table.is_stopped,
    }


def _invited(session: Session, table: models.Table) -> list[int] | None:
    if not table.is_by_invitation:
        return None
    return sorted(player.id for player in invited_to(session, table.id))


def _listed(tables: list[models.Table]) -> list[ListedTable]:
    waiting: dict[int, Gathering] = {
        game.table.id: {
            "game": game.id,
            "odds": game.odds_id,
            "names": [seat.name for seat in game.seats],
            "fees": [seat.fee for seat in game.seats] if may_see_stakes(me(), game) else [],
        }
        for game in games_with_status(reading(), models.Status.GATHERING)
        if not game.is_among_friends
    }
    return [{**_table(reading(), table), "gathering": waiting.get(table.id)} for table in tables]


@route("POST /odds", BANKER, creates=True)
def publish(body: OddsBody) -> PublishedOdds:
    """Publish odds as a version that never changes."""
    read = read_odds_file(body.text)
    # The price is remembered, so working it out now keeps the solver outside the transaction.
    price(read.odds)

    def run(session: Session) -> PublishedOdds:
        version = publishing.publish(session, read.odds, me(), now(), accept_risk=body.accept_risk)
        return {**_priced(version), "skipped": [*read.skipped], "warnings": []}

    return perform(run)


@route("GET /odds", OVERSEERS)
def read_versions(query: Paging) -> OddsPage:
    """List published odds, newest first."""
    found = publishing.versions(reading(), query.cursor, query.limit + 1)
    older = found[-2].id if len(found) > query.limit else None
    return {"odds": [_odds(version) for version in found[: query.limit]], "next": older}


@route("GET /odds/<id:odds_id>", SIGNED_IN)
def read_version(odds_id: int) -> PricedOdds:
    """Read published odds with their price."""
    return _priced(publishing.get_version(reading(), odds_id))


@route("POST /tables", BANKER, creates=True)
def open_table(body: TableBody) -> Table:
    """Open a table."""
    plan = TablePlan(
        body.name, body.odds, body.seats, body.pace, body.turn_seconds, body.scored, body.invited
    )
    return perform(lambda s: _table(s, managing.open_table(s, plan, me(), now())))


@route("GET /tables", SIGNED_IN)
def read_tables() -> Tables:
    """List the open tables. Staff also get the closed ones."""
    found = managing.list_tables(reading(), only_open=me().is_player)
    return {"tables": _listed(found)}


@route("GET /tables/<id:table_id>", SIGNED_IN)
def read_table(table_id: int) -> ListedTable:
    """Read one table."""
    return _listed([managing.get_table(reading(), table_id)])[0]


@route("POST /tables/<id:table_id>/odds", BANKER)
def reprice(table_id: int, body: RepriceBody) -> Table:
    """Change a table's odds. Anyone who has paid keeps the old ones."""
    return perform(lambda s: _table(s, managing.reprice_table(s, table_id, body.odds, me(), now())))


@route("POST /tables/<id:table_id>/open", BANKER)
def open_or_close(table_id: int, body: OpenBody) -> Table:
    """Close a table to new fees, or open it again."""
    return perform(lambda s: _table(s, managing.set_table_open(s, table_id, body.open, me())))


@route("POST /tables/<id:table_id>/pause", BANKER)
def pause_table(table_id: int, body: PauseBody) -> Table:
    """Pause or resume one table."""

    def run(session: Session) -> Table:
        managing.pause_table(session, table_id, body.paused, me(), now())
        return _table(session, managing.get_table(session, table_id))

    return perform(run)


@route("POST /room/pause", BANKER)
def pause_room(body: PauseBody) -> Room:
    """Pause or resume every table."""

    def run(session: Session) -> Room:
        managing.pause_room(session, body.paused, me(), now())
        return {"paused": body.paused}

    return perform(run)
