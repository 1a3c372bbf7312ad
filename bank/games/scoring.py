"""Real dice: staff enter each frame, and confirm the sheets."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session

from bank.accounts import DESK, Person
from bank.fairness import BANK_SEAT
from bank.games.finding import lock_game, require_unfinished
from bank.games.playing import SILENCE
from bank.games.positions import bank_sheet, sheet_of
from bank.games.settling import settle
from bank.odds import Kind
from bank.refusals import (
    GameNotOver,
    GameNotStarted,
    ImpossibleFrame,
    NotFound,
    RealDice,
    StaleMove,
)
from bank.rules import FrameResult, Sheet
from bank.rules.bank_play import require_bank_result
from bank.store.models import Game, Status


def sheets_of(game: Game) -> dict[int, Sheet]:
    """By seat number, with the bank's last if it plays."""
    sheets = {seat.number: sheet_of(seat) for seat in game.seats}
    return sheets | ({BANK_SEAT: bank_sheet(game)} if game.odds.kind is Kind.BEAT_THE_BANK else {})


def next_to_score(game: Game) -> int | None:
    """Round the table, and then the bank. None when every sheet is full."""
    unfilled = {
        seat: len(sheet.frames) for seat, sheet in sheets_of(game).items() if not sheet.is_full
    }
    return min(unfilled, key=lambda seat: (seat == BANK_SEAT, unfilled[seat]), default=None)


def enter_frame(
    session: Session,
    game_id: int,
    version: int,
    seat: int,
    result: FrameResult,
    actor: Person,
    now: datetime,
) -> Game:
    game = _lock_for_scoring(session, game_id, version, actor, now)
    sheet = sheets_of(game).get(seat)
    if sheet is None:
        raise NotFound(f"This game has no seat {seat}.")
    filled = sheet.add(result)
    if seat == BANK_SEAT:
        if next_to_score(game) != BANK_SEAT:
            raise ImpossibleFrame("The bank plays only when every player's sheet is full.")
        require_bank_result(sheet, result)
    store_sheet(game, seat, filled)
    game.scored = [*game.scored, [seat, actor.id]]
    return game


def undo_frame(session: Session, game_id: int, version: int, actor: Person, now: datetime) -> Game:
    game = _lock_for_scoring(session, game_id, version, actor, now)
    if not game.scored:
        raise StaleMove("There is no frame to undo.")
    *game.scored, (seat, _) = game.scored
    sheet = sheets_of(game)[seat]
    store_sheet(game, seat, Sheet(sheet.rules, sheet.frames[:-1]))
    return game


def confirm_sheets(
    session: Session, game_id: int, version: int, actor: Person, now: datetime
) -> Game:
    game = _lock_for_scoring(session, game_id, version, actor, now)
    if next_to_score(game) is not None:
        raise GameNotOver("Every sheet must be full before it is confirmed.")
    settle(session, game, actor.id, now)
    return game


def store_sheet(game: Game, seat: int, sheet: Sheet) -> None:
    frames: list[Any] = [[point.value, count] for point, count in sheet.frames]
    if seat == BANK_SEAT:
        game.bank_frames = frames
    else:
        game.seats[seat - 1].frames = frames


def _lock_for_scoring(
    session: Session, game_id: int, version: int, actor: Person, now: datetime
) -> Game:
    """The version is the one that the scorer saw, so a double tap or a second scorer is refused."""
    actor.require(*DESK)
    game = lock_game(session, game_id)
    require_unfinished(game)
    if not game.is_scored:
        raise RealDice("The service throws this game's dice, so its frames cannot be entered.")
    if game.status is Status.GATHERING:
        raise GameNotStarted("This game has not started.")
    if version != game.version:
        raise StaleMove("The sheet has changed since then. Look again.")
    game.version += 1
    game.deadline = now + SILENCE
    return game
