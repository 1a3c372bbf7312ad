"""A real-dice sheet found wrong after it was paid. The first entry stands; a second pays the
difference."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.membership import can_hold_chips
from bank.accounts.shortfalls import require_chips_back
from bank.fairness import BANK_SEAT, canonical, sha256_hex, write_record
from bank.games.finding import lock_game, record_text
from bank.games.holds import release
from bank.games.positions import facts_of, sheet_from
from bank.games.scoring import sheets_of, store_sheet
from bank.games.tallies import recount_seat
from bank.ledger import HOUSE, Draft, EntryKind, Leg, player_account
from bank.refusals import NotCorrectable
from bank.rules import Point, Sheet
from bank.rules.bank_play import require_bank_result
from bank.store.models import Game, Record, Status
from bank.store.text import require_reason

# The right count, by seat number and point.
Counts = Mapping[tuple[int, Point], int]


def is_correctable(game: Game) -> bool:
    is_finished = game.status in (Status.SETTLED, Status.HELD)
    return game.is_scored and is_finished and not game.has_declined_win


def correct_sheets(
    session: Session, game_id: int, counts: Counts, reason: str, actor: Person, now: datetime
) -> Game:
    """A payout that is still held is released in the same transaction, so that the player never
    has the wrong amount to spend."""
    actor.require(Role.BANKER)
    reason = require_reason(reason)
    game = lock_game(session, game_id)
    if not is_correctable(game):
        raise NotCorrectable(
            "Only a finished real-dice game with no win declined can be corrected."
        )
    if game.status is Status.HELD:
        game = release(session, game_id, actor, now)
    _rewrite_sheets(game, counts, actor)
    record = write_record(facts_of(game))
    body, replaced = canonical(record), record_text(session, game_id).encode()
    books = ledger.lock(session, now)
    legs = []
    for seat, result in zip(game.seats, record["seats"], strict=True):
        owed = result["payout"] - (seat.payout or 0)
        if owed and not can_hold_chips(session, seat.account_id):
            raise NotCorrectable(f"{seat.account.name} is no longer a player here.")
        legs.append(Leg(player_account(seat.account_id), owed))
        recount_seat(session, seat, result["total"], result["payout"])
    legs.append(Leg(HOUSE, -sum(leg.amount for leg in legs)))
    require_chips_back(session, legs)
    about = {"game": game.id, "table": game.table_id, "odds": game.odds_id}
    hashes = {"record": sha256_hex(body), "replaces": sha256_hex(replaced)}
    entry = books.post(Draft(EntryKind.CORRECTION, legs, about | hashes, reason), actor.id)
    session.add(Record(entry=entry.number, game_id=game.id, body=body.decode()))
    return game


def _rewrite_sheets(game: Game, counts: Counts, actor: Person) -> None:
    before = sheets_of(game)
    for seat, sheet in before.items():
        frames = [(point, counts.get((seat, point), count)) for point, count in sheet.frames]
        if (corrected := sheet_from(sheet.rules, frames)) != sheet:
            if seat == BANK_SEAT:
                for played, result in enumerate(corrected.frames):
                    require_bank_result(Sheet(sheet.rules, corrected.frames[:played]), result)
            store_sheet(game, seat, corrected)
            game.scored = [*game.scored, [seat, actor.id]]
    if sheets_of(game) == before:
        raise NotCorrectable("The sheets already say that.")
    game.version += 1
