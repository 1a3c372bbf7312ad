"""Real dice: staff enter frames or whole sheets, confirm them, and correct them afterwards."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

import orjson
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person, Role
from bank.accounts.membership import can_hold_chips
from bank.accounts.merged_accounts import heir_of
from bank.accounts.shortfalls import require_chips_back
from bank.fairness import BANK_SEAT, canonical, sha256_hex, with_jackpot_held, write_record
from bank.games.holds import release
from bank.games.jackpot_shares import correcting_legs, jackpot_data
from bank.games.positions import facts_of
from bank.games.records import record_text
from bank.games.settling import settle
from bank.games.state import SILENCE, GameState, ScoredFrame
from bank.games.storing import lock_game, save
from bank.games.tallies import count_correction, count_in_seasons
from bank.ledger import HOUSE, Draft, EntryKind, Leg, player_account
from bank.refusals import (
    GameNotOver,
    GameNotStarted,
    ImpossibleFrame,
    NotCorrectable,
    NotFound,
    RealDice,
    StaleMove,
    TryAgain,
    why_not,
)
from bank.rules import FrameResult, HouseRules, Point, Sheet
from bank.rules.bank_play import require_bank_result
from bank.store.models import Status, StoredRecord
from bank.store.text import require_reason
from bank.tables.state import touch_room
from bank.words import _


def sheets_of(game: GameState) -> dict[int, Sheet]:
    """By seat number, with the bank's last if it plays."""
    sheets = {seat.number: seat.sheet for seat in game.seats}
    return sheets | ({BANK_SEAT: game.bank_sheet} if game.odds.terms.needs_bank_sheet else {})


def sheet_at(game: GameState, seat: int) -> Sheet:
    if (sheet := sheets_of(game).get(seat)) is None:
        raise NotFound(_("This game has no seat %(seat)s.", seat=str(seat)))
    return sheet


def next_to_score(game: GameState) -> int | None:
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
) -> GameState:
    game = _lock_for_scoring(session, game_id, version, actor)
    sheet = sheet_at(game, seat)
    filled = sheet.add(result)
    if seat == BANK_SEAT:
        _require_banks_turn(game)
        require_bank_result(sheet, result)
    scored = (*game.scored, ScoredFrame(seat, actor.id))
    return save(
        session,
        game,
        replace(with_sheet(game, seat, filled), scored=scored, deadline=now + SILENCE),
    )


def enter_sheet(
    session: Session,
    game_id: int,
    version: int,
    seat: int,
    counts: Mapping[Point, int],
    actor: Person,
    now: datetime,
) -> GameState:
    """Takes the place of whatever was entered for that seat."""
    game = _lock_for_scoring(session, game_id, version, actor)
    rules = sheet_at(game, seat).rules
    if seat == BANK_SEAT:
        _require_banks_turn(game)
    sheet = full_sheet(rules, seat, {point: counts[point] for point in Point})
    others = (frame for frame in game.scored if frame.seat != seat)
    scored = (*others, *[ScoredFrame(seat, actor.id)] * len(sheet.frames))
    return save(
        session, game, replace(with_sheet(game, seat, sheet), scored=scored, deadline=now + SILENCE)
    )


def full_sheet(rules: HouseRules, seat: int, counts: Mapping[Point, int]) -> Sheet:
    """In the order given where that is possible. Paper does not give the bank's true order."""
    sheet = Sheet(rules)
    while not sheet.is_full:
        left = [FrameResult(point, counts[point]) for point in counts if point in sheet.declarable]
        sheet = sheet.add(_next_for_the_bank(sheet, left) if seat == BANK_SEAT else left[0])
    return sheet


def _next_for_the_bank(sheet: Sheet, left: list[FrameResult]) -> FrameResult:
    """Any frame that is possible now will do, since filling one point never rules out another."""
    for result in left:
        if not why_not(require_bank_result, sheet, result):
            return result
    raise ImpossibleFrame(
        _("The bank takes the open number showing most, so no dice could give it this sheet.")
    )


def _require_banks_turn(game: GameState) -> None:
    if not all(seat.sheet.is_full for seat in game.seats):
        raise ImpossibleFrame(_("The bank plays only when every player's sheet is full."))


def undo_frame(
    session: Session, game_id: int, version: int, actor: Person, now: datetime
) -> GameState:
    game = _lock_for_scoring(session, game_id, version, actor)
    if not game.scored:
        raise StaleMove(_("There is no frame to undo."))
    seat = game.scored[-1].seat
    undone = with_sheet(game, seat, Sheet(game.odds.rules, sheets_of(game)[seat].frames[:-1]))
    return save(session, game, replace(undone, scored=game.scored[:-1], deadline=now + SILENCE))


def confirm_sheets(
    session: Session, game_id: int, version: int, actor: Person, now: datetime
) -> GameState:
    game = _lock_for_scoring(session, game_id, version, actor)
    if next_to_score(game) is not None:
        raise GameNotOver(_("Every sheet must be full before it is confirmed."))
    return settle(session, game, actor.id, now)


def with_sheet(game: GameState, seat: int, sheet: Sheet) -> GameState:
    if seat == BANK_SEAT:
        return replace(game, bank_sheet=sheet)
    return game.with_seats(game.seats[seat - 1]._replace(sheet=sheet))


def _lock_for_scoring(session: Session, game_id: int, version: int, actor: Person) -> GameState:
    """The version is the one that the scorer saw, so a double tap or a second scorer is refused."""
    actor.require(*DESK)
    game = lock_game(session, game_id)
    game.require_unfinished()
    if not game.uses_real_dice:
        raise RealDice(_("The computer throws this game's dice, so its frames cannot be entered."))
    if game.status is Status.GATHERING:
        raise GameNotStarted(_("This game has not started."))
    if version != game.version:
        raise StaleMove(_("The sheet has changed since then. Look again."))
    return game


# The right count, by seat number and point.
Counts = Mapping[tuple[int, Point], int]


def is_correctable(game: GameState) -> bool:
    is_finished = game.status in (Status.SETTLED, Status.HELD)
    return game.uses_real_dice and is_finished and not game.has_declined_win


def correct_sheets(
    session: Session, game_id: int, counts: Counts, reason: str, actor: Person, now: datetime
) -> GameState:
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
    corrected = _with_counts(game, counts, actor)
    replaced = record_text(session, game_id).encode()
    was, record = orjson.loads(replaced), write_record(facts_of(corrected))
    record = with_jackpot_held(record, game.odds, was.get("jackpot_held", 0))
    # A record names the account that paid, even once that has been merged into another.
    for row, paid in zip(record["seats"], was["seats"], strict=True):
        row["account"] = paid["account"]
    body = canonical(record)
    books = ledger.lock(session, now)
    if any(heir_of(session, seat.account_id) != seat.account_id for seat in game.seats):
        raise TryAgain("A player's account was merged at that very moment. Please try again.")
    legs = []
    for seat, result in zip(corrected.seats, record["seats"], strict=True):
        owed = result["payout"] - (seat.payout or 0)
        if owed and not can_hold_chips(session, seat.account_id):
            raise NotCorrectable(f"{seat.name} is no longer a player here.")
        legs.append(Leg(player_account(seat.account_id), owed))
        total, payout = result["total"], result["payout"]
        has_news = seat.has_news or owed != 0
        corrected = corrected.with_seats(
            seat._replace(total=total, payout=payout, won=payout - seat.fee, has_news=has_news)
        )
    legs += correcting_legs(books, game, record)
    cost = sum(leg.amount for leg in legs)
    legs.append(Leg(HOUSE, -cost))
    require_chips_back(session, legs)
    count_correction(session, game, was, record, cost)
    about = {"game": game.id, "table": game.table.id, "odds": game.odds_id}
    data = about | jackpot_data(game.odds, record)
    hashes = {"record": sha256_hex(body), "replaces": sha256_hex(replaced)}
    entry = books.post(Draft(EntryKind.CORRECTION, legs, data | hashes, reason), actor.id)
    session.add(StoredRecord(entry=entry.number, game_id=game.id, body=body.decode()))
    if game.odds.terms.jackpot:
        touch_room(session)
    corrected = save(session, game, corrected)
    count_in_seasons(session, corrected)
    return corrected


def _with_counts(game: GameState, counts: Counts, actor: Person) -> GameState:
    corrected = game
    for seat, sheet in sheets_of(game).items():
        wanted = {point: counts.get((seat, point), count) for point, count in sheet.frames}
        right = full_sheet(sheet.rules, seat, wanted)
        if right != sheet:
            scored = (*corrected.scored, ScoredFrame(seat, actor.id))
            corrected = replace(with_sheet(corrected, seat, right), scored=scored)
    if corrected is game:
        raise NotCorrectable("The sheets already say that.")
    return corrected
