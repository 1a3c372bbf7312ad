"""The versions by which open pages learn of a change.

A page follows a topic: up to three subjects, joined by commas. A subject's version is some
numbers, of which at least one rises whenever it changes, so a page can tell old news from new.
No move writes to a shared row for this, so games never wait for one another.

    room        the ledger, the tables and the desk's queue
    lobby       the tables, and who is waiting at them
    jackpots    what the tables' jackpots hold
    board       the room, and every move
    game-G      anything in a game
    sheets-G    anything in a game, except a move that ends no frame
    seat-G-P    one player's moves in a game
    player-P    a player's chips, and their turns
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import BindParameter, Text, bindparam, case, cast, func, literal, select
from sqlalchemy.orm import Session

from bank.accounts import Person
from bank.accounts.people import PLAYER_ACCOUNT
from bank.ledger.names import JACKPOTS
from bank.odds import Odds
from bank.rules import Pace
from bank.store.models import Account, DiceKind, Game, Head, JournalLeg, Room, Seat, Status, Table

_ID = "-[1-9][0-9]{0,14}"
_SUBJECT = f"(?:room|lobby|jackpots|board|(?:game|sheets|player|seat{_ID}){_ID})"
TOPIC = re.compile(rf"{_SUBJECT}(?:,{_SUBJECT}){{0,2}}")

_PULSE = select(select(Head.number).scalar_subquery(), Room.version, Room.pauses)
_MOVES = select(func.sum(Game.version)).where(Game.status == Status.PLAYING)
_FIRST: BindParameter[list[int]] = bindparam("first", expanding=True)
_LAST: BindParameter[list[int]] = bindparam("last", expanding=True)
_LATEST_ENTRY = select(func.max(JournalLeg.entry)).where(JournalLeg.account == PLAYER_ACCOUNT)
_LATEST_IN_A_JACKPOT = select(func.max(JournalLeg.entry)).where(
    JournalLeg.account == literal(JACKPOTS) + cast(Table.id, Text)
)
_JACKPOTS = select(func.max(_LATEST_IN_A_JACKPOT.correlate(Table).scalar_subquery())).select_from(
    Table
)
_PASSES_TURNS = (Table.pace == Pace.TURNS) & (Table.seats > 1) & (Game.dice != DiceKind.ENTERED)
_PLAYING = (
    select(Seat.account_id, Seat.number, Game.frames_played)
    .add_columns(case((_PASSES_TURNS, Game.order)))
    .join(Game)
    .join(Table)
    .where(Seat.account_id.in_(_FIRST), Seat.payout.is_(None), Game.status == Status.PLAYING)
)
# Each gives the subject's ids, and then its numbers.
_BY_FAMILY = {
    "game": select(Game.id, Game.version).where(Game.id.in_(_FIRST)),
    "sheets": select(
        Game.id,
        case((Game.status == Status.GATHERING, 0), (Game.status == Status.PLAYING, 1), else_=2),
        case((Game.status == Status.PLAYING, Game.frames_played), else_=Game.version),
    ).where(Game.id.in_(_FIRST)),
    "seat": select(
        Seat.game_id, Seat.account_id, func.json_array_length(Seat.moves), Seat.payout.is_not(None)
    ).where(Seat.game_id.in_(_FIRST), Seat.account_id.in_(_LAST)),
    "player": select(Account.id, _LATEST_ENTRY.scalar_subquery()).where(Account.id.in_(_FIRST)),
}


def is_for(subject: str, viewer: Person | None) -> bool:
    """A player's own subjects are theirs alone. The scoreboard shows anyone the rest."""
    family, *ids = subject.split("-")
    return family not in ("player", "seat") or bool(viewer and viewer.id == int(ids[-1]))


def lobby_subjects(offered: Iterable[Odds]) -> list[str]:
    """For a page that offers these odds. Only one that shows a jackpot hears of games ending."""
    return ["lobby", "jackpots"] if any(odds.terms.jackpot for odds in offered) else ["lobby"]


def versions_of(session: Session, topics: Collection[str]) -> dict[str, str]:
    subjects = {subject for topic in topics for subject in topic.split(",")}
    entries, changes, pauses = session.execute(_PULSE).one()
    found = {"room": f"{entries}.{changes}", "lobby": str(changes)}
    if "board" in subjects:
        found["board"] = f"{found['room']}.{session.scalar(_MOVES) or 0}"
    if "jackpots" in subjects:
        found["jackpots"] = str(session.scalar(_JACKPOTS) or 0)
    found.update(_numbered(session, [subject.split("-") for subject in subjects]))
    return {
        topic: ",".join(f"{found.get(subject, 'none')}.{pauses}" for subject in topic.split(","))
        for topic in topics
    }


def _numbered(session: Session, subjects: list[list[str]]) -> Iterator[tuple[str, str]]:
    for family, query in _BY_FAMILY.items():
        if not (wanted := [ids for name, *ids in subjects if name == family]):
            continue
        first, last = ({int(ids[end]) for ids in wanted} for end in (0, -1))
        turns = _turns(session, first) if family == "player" else None
        for row in session.connection().execute(query, {"first": [*first], "last": [*last]}):
            numbers = row if turns is None else (*row, turns[row[0]])
            cells, named = [str(int(cell or 0)) for cell in numbers], len(wanted[0])
            yield "-".join([family, *cells[:named]]), ".".join(cells[named:])


def _turns(session: Session, players: set[int]) -> Counter[int]:
    """It rises when a player's game starts, and when their own turn begins or ends."""
    turns: Counter[int] = Counter()
    for player, seat, frames, order in session.connection().execute(
        _PLAYING, {"first": [*players]}
    ):
        turns[player] += 1
        if order:
            rounds, into_the_round = divmod(frames - order.index(seat), len(order))
            turns[player] += 2 * rounds + 3 + (into_the_round > 0)
    return turns
