"""Everyone's sheets. In a crowd they are drawn once for each version, and shared."""

from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from flask import get_template_attribute
from markupsafe import Markup

from bank.games.finding import with_every_seat
from bank.games.state import GameState
from bank.store.models import Status
from bank.web.context import now, reading, service
from bank.web.views.game import GameView

# After this the crowd has looked, and a name in it may be erased.
SHARED_AFTER_THE_END = timedelta(minutes=1)
MOST_GAMES_SHARED = 32


class SheetRow(NamedTuple):
    account_id: int
    is_to_move: bool
    is_played_for: bool
    cells: Markup
    # Apart, since not every onlooker is shown it. Empty until the game is over.
    paid: Markup
    drawn_from: object


def sheet_rows(view: GameView) -> list[SheetRow]:
    """In a crowd my own sheet comes first, or I would have to hunt for it."""
    game = view.game
    if not view.is_crowded:
        return _drawn(game)
    is_old = game.ended_at is not None and now() - game.ended_at > SHARED_AFTER_THE_END
    mine = view.mine.account_id if view.mine else None
    return sorted(_drawn(game) if is_old else _shared(game), key=lambda row: row.account_id != mine)


def _shared(game: GameState) -> list[SheetRow]:
    is_by_frames = game.status is Status.PLAYING and not game.is_scored
    version = (game.status, game.frames_played if is_by_frames else game.version)
    drawn = service().drawn_sheets
    drawn_for, rows = drawn.get(game.id, (None, []))
    if drawn_for != version:
        rows = _drawn(game, rows)
        if len(drawn) >= MOST_GAMES_SHARED:
            drawn.clear()
        drawn[game.id] = version, rows
    return rows


def _drawn(game: GameState, earlier: Iterable[SheetRow] = ()) -> list[SheetRow]:
    """An earlier row is kept if nothing that it shows has changed."""
    view = GameView(with_every_seat(reading(), game))
    cells, rows = get_template_attribute("macros/sheets.html", "seat_cells"), []
    paid_cell = get_template_attribute("macros/sheets.html", "paid_cell")
    before = {row.account_id: row for row in earlier}
    for seat in view.seats:
        is_to_move = view.in_turns and game.is_to_move(seat)
        drawn_from, row = (seat, is_to_move, game.status), before.get(seat.account_id)
        # Once the game is over, a place depends on the other sheets too.
        if row is None or row.drawn_from != drawn_from or game.is_over:
            place = view.place(seat) if seat.total is not None and game.seat_count > 1 else None
            played_for = view.played_for(seat)
            drawn = cells(seat, place, played_for)
            paid = paid_cell(seat) if game.is_over else Markup()
            row = SheetRow(seat.account_id, is_to_move, bool(played_for), drawn, paid, drawn_from)
        rows.append(row)
    return rows
