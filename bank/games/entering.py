"""Paying the fee and taking a seat, leaving again, and starting the game."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person, Role, limits
from bank.accounts.people import get_account
from bank.fairness import commitment, require_seed, seed_hash
from bank.games.offers import is_outdated, require_admitted
from bank.games.playing import begin
from bank.games.state import GameState, SeatState
from bank.games.storing import lock_game, save
from bank.games.tablets import tables_with_tablets
from bank.games.tallies import admit_game, require_taking_fees, tonight
from bank.ledger import HOUSE, Draft, EntryKind, Leg, escrow_account, player_account
from bank.refusals import (
    AlreadySeated,
    FeeOutOfRange,
    HouseCannotCover,
    NotAllowed,
    NotEnoughChips,
    OddsChanged,
    RealDice,
    TooFewPlayers,
    TooManyGames,
    TooManyWaiting,
)
from bank.rules import Sheet
from bank.store.models import Game, Seat, Status
from bank.tables.invitations import invited_to, require_invited
from bank.tables.publishing import keep_price, price_if_new
from bank.tables.state import TableState, require_open, touch_room
from bank.words import _, ngettext

MOST_GAMES_WAITED_FOR = 5
# Each of a player's pages reads them all.
MOST_GAMES_UNFINISHED = 20
# Counted from the latest fee.
GATHERING_LAPSES = timedelta(minutes=30)


@dataclass(frozen=True)
class Entrant:
    player: Person
    fee: int
    # None when the player's device drew no seed.
    seed: str | None = None


def enter(
    session: Session, game_id: int, entrant: Entrant, actor: Person, now: datetime
) -> GameState:
    entrant.player.require(Role.PLAYER)
    game = lock_game(session, game_id)
    _require_agent(session, game, entrant.player, actor)
    _require_a_seat_for(session, game, entrant.player)
    _require_fee(game, entrant.fee)
    new_price = price_if_new(session, game.odds_id, game.odds, entrant.fee)
    books = ledger.lock(session, now)
    _require_few_unfinished(session, game, entrant.player)
    _require_funds(books.balance, game, entrant)
    limits.require_fee_room(session, entrant.player.id, entrant.fee, books.now)
    admit_game(session, now)
    if new_price:
        keep_price(session, new_price)
    # The books' time never steps back, so the fee stays inside the loss limit's day.
    seat = _new_seat(session, game, entrant, actor, books.now)
    if seat.on_autopilot and game.table.id in tables_with_tablets(session):
        seat = seat._replace(on_autopilot=False)
    books.post(_fee_paid(game, seat), actor.id)
    seated = replace(game, seats_read=(*game.seats, seat), deadline=now + GATHERING_LAPSES)
    game = save(session, game, seated)
    if len(game.seats) == game.table.seats:
        game = begin(session, game, actor.id, now)
    if game.table.seats > 1:
        touch_room(session)
    return game


def require_welcome_at(
    session: Session, table: TableState, player: Person, fee: int, now: datetime
) -> None:
    """For a page, which offers a table only if `enter` would not refuse it on these grounds."""
    require_invited(session, table, player)
    limits.require_fee_room(session, player.id, fee, now)
    require_open(table)
    table.require_running()
    require_taking_fees(tonight(session), now)


def require_may_pay(
    session: Session, game: GameState, player: Person, fee: int, now: datetime
) -> None:
    """What `enter` checks, without its locks."""
    require_welcome_at(session, game.table, player, fee, now)
    _require_a_seat_for(session, game, player)
    _require_few_unfinished(session, game, player)
    _require_funds(partial(ledger.balance, session), game, Entrant(player, fee))


def _require_agent(session: Session, game: GameState, player: Person, actor: Person) -> None:
    """Staff seat everyone who plays with real dice. Otherwise they spend only a walk-in's chips."""
    if actor.id != player.id:
        actor.require(*DESK)
        if not game.uses_real_dice and get_account(session, player.id).is_claimed:
            raise NotAllowed(
                _("%(name)s can sign in, and must pay for this game themselves.", name=player.name)
            )
    elif game.uses_real_dice:
        raise RealDice(_("This table uses real dice. Ask the cashier for a seat."))


def _require_a_seat_for(session: Session, game: GameState, player: Person) -> None:
    if game.seat_of(player.id) and not game.is_over:
        raise AlreadySeated(_("%(name)s has already paid for this game.", name=player.name))
    game.require_gathering()
    require_open(game.table)
    game.table.require_running()
    if is_outdated(game):
        raise OddsChanged(
            _("The odds at this table have changed. Look at them again in the lobby.")
        )
    require_admitted(session, game, player)


def _require_few_unfinished(session: Session, game: GameState, player: Person) -> None:
    theirs = (Seat.account_id == player.id, Seat.payout.is_(None))
    unfinished = session.scalars(select(Game.status).join(Seat).where(*theirs)).all()
    if len(unfinished) >= MOST_GAMES_UNFINISHED:
        raise TooManyGames(
            ngettext(
                "You can be in %(num)s game at once. Finish it first.",
                "You can be in %(num)s games at once. Finish one first.",
                MOST_GAMES_UNFINISHED,
            )
        )
    would_wait = len(game.seats) + 1 < game.table.seats
    if would_wait and unfinished.count(Status.GATHERING) >= MOST_GAMES_WAITED_FOR:
        raise TooManyWaiting(
            ngettext(
                "You can wait for %(num)s game at once. Leave it first.",
                "You can wait for %(num)s games at once. Leave one first.",
                MOST_GAMES_WAITED_FOR,
            )
        )


def fixed_fee(game: GameState) -> int | None:
    """Where all pay alike, the first to enter sets the fee."""
    return game.seats[0].fee if game.odds.terms.has_equal_fees and game.seats else None


def _require_fee(game: GameState, fee: int) -> None:
    game.odds.require_fee(ledger.require_amount(fee, "fee"))
    if (agreed := fixed_fee(game)) is not None and agreed != fee:
        raise FeeOutOfRange(
            ngettext(
                "Everyone in this pot pays %(num)s chip.",
                "Everyone in this pot pays %(num)s chips.",
                agreed,
            ),
            "fee",
        )


def _require_funds(balance: Callable[[str], int], game: GameState, entrant: Entrant) -> None:
    chips = balance(player_account(entrant.player.id))
    if chips < entrant.fee:
        message = (
            ngettext(
                "Not enough chips for a fee of %(fee)s: only %(num)s left.",
                "Not enough chips for a fee of %(fee)s: only %(num)s left.",
                chips,
                fee=entrant.fee,
            )
            if chips
            else _("Not enough chips for a fee of %(fee)s: none left.", fee=entrant.fee)
        )
        raise NotEnoughChips(message, "fee")
    bankroll = balance(HOUSE)
    if not game.seats and bankroll < (added := game.odds.terms.added):
        raise HouseCannotCover(
            ngettext(
                "The house does not have the %(num)s chip that it adds. Tell the banker.",
                "The house does not have the %(num)s chips that it adds. Tell the banker.",
                added,
            ),
            "fee",
        )
    if bankroll < game.odds.reserve(entrant.fee):
        largest = game.odds.largest_fee_covered(bankroll)
        message = (
            _(
                "The house could not pay the top prize at that fee. "
                "The largest fee it can cover is %(fee)s.",
                fee=largest,
            )
            if largest
            else _("The house could not pay the top prize at that fee. Tell the banker.")
        )
        raise HouseCannotCover(message, "fee")


def _new_seat(
    session: Session, game: GameState, entrant: Entrant, actor: Person, now: datetime
) -> SeatState:
    seed = secrets.token_hex(16) if entrant.seed is None else require_seed(entrant.seed)
    return SeatState(
        account_id=entrant.player.id,
        name=entrant.player.name,
        has_more_time=get_account(session, entrant.player.id).has_more_time,
        sheet=Sheet(game.odds.rules),
        moves=(),
        number=len(game.seats) + 1,
        fee=entrant.fee,
        seed=None if game.uses_real_dice else seed,
        seed_by_server=entrant.seed is None and not game.uses_real_dice,
        entered_at=now,
        on_autopilot=actor.id != entrant.player.id and not game.uses_real_dice,
    )


def fee_legs(game: GameState, seat: SeatState) -> list[Leg]:
    """The house puts up the rest of the largest possible payout, so a win can always be paid.
    What it adds to a pot comes with the first player to sit, and goes with the last to leave."""
    is_alone = all(other.account_id == seat.account_id for other in game.seats)
    reserve = game.odds.reserve(seat.fee) + (game.odds.terms.added if is_alone else 0)
    return [
        Leg(player_account(seat.account_id), -seat.fee),
        *([Leg(HOUSE, -reserve)] if reserve else []),
        Leg(escrow_account(game.id), seat.fee + reserve),
    ]


def reserved_for(game: GameState) -> int:
    """The house's chips in an unfinished game's escrow."""
    added = game.odds.terms.added if game.seats else 0
    return added + sum(game.odds.reserve(seat.fee) for seat in game.seats)


def _fee_paid(game: GameState, seat: SeatState) -> Draft:
    terms = {
        "game": game.id,
        "table": game.table.id,
        "player": seat.account_id,
        "odds": game.odds_id,
        "pace": game.table.pace.value,
        "dice": game.dice.value,
    }
    if game.server_seed is not None and seat.seed is not None:
        terms |= {"commitment": commitment(game.server_seed), "seed_hash": seed_hash(seat.seed)}
    return Draft(EntryKind.FEE, fee_legs(game, seat), terms)


def leave(
    session: Session, game_id: int, player_id: int, actor: Person, now: datetime
) -> GameState:
    if actor.id != player_id:
        actor.require(*DESK)
    game = lock_game(session, game_id)
    seat = game.require_seat(player_id)
    game.require_gathering()
    returned = [Leg(account, -amount) for account, amount in fee_legs(game, seat)]
    about = {"game": game.id, "table": game.table.id, "player": player_id}
    ledger.lock(session, now).post(Draft(EntryKind.LEAVE, returned, about), actor.id)
    staying = (each for each in game.seats if each is not seat)
    seats = tuple(each._replace(number=number) for number, each in enumerate(staying, start=1))
    left = replace(game, seats_read=seats, deadline=game.deadline if seats else None)
    touch_room(session)
    left = save(session, game, left)
    if left.is_among_friends and not seats:
        # Its link has lapsed, and no table will offer it again.
        session.execute(delete(Game).where(Game.id == game.id))
    return left


def has_enough_players(game: GameState) -> bool:
    return len(game.seats) >= game.odds.terms.fewest_players


def require_starter(session: Session, game: GameState, actor: Person) -> None:
    if not actor.is_player or game.uses_real_dice:
        actor.require(*DESK)
        return
    game.require_seat(actor.id)
    require_invited(session, game.table, actor)
    if game.table.final_of and len(game.seats) < len(invited_to(session, game.table.id)):
        raise NotAllowed(_("Only the cashier can start a final without all of its players."))


def start_game(
    session: Session, game_id: int, actor: Person, now: datetime, players_seen: int = 0
) -> GameState:
    game = lock_game(session, game_id)
    require_starter(session, game, actor)
    game.require_gathering()
    game.table.require_running()
    if not has_enough_players(game):
        fewest = game.odds.terms.fewest_players
        raise TooFewPlayers(
            ngettext("This game needs %(num)s player.", "This game needs %(num)s players.", fewest)
            if game.seats
            else _("Nobody is seated yet.")
        )
    if len(game.seats) < players_seen:
        raise TooFewPlayers(_("Someone has just left, so the game was not started."))
    game = begin(session, game, actor.id, now)
    touch_room(session)
    return game
