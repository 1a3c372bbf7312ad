"""The frame that matters most just now, what its player needs, and the exact chance of that.

Nothing here looks at a fee, so neither the choice nor the words can give a stake away.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from bank.games.state import SILENCE, GameState, SeatState
from bank.odds.kinds.totals import Totals
from bank.odds.solver import chance_of_counts
from bank.rules import Frame, HouseRules, Pace, Point, Sheet
from bank.rules.dice import DICE_IN_HAND
from bank.web.views.figures import percent
from bank.web.views.game import GameView
from bank.words import _, figure, ngettext, pgettext

# A game in which nobody has moved for this long gives way to any other.
IDLE_AFTER = timedelta(seconds=30)
# A need that is less likely than this is not worth a room's attention.
LEAST_CHANCE = 1 / 1000
NEARLY_FIVE = 2
_NUMBERS = {
    1: pgettext("a number of dice", "one"),
    2: pgettext("a number of dice", "two"),
    3: pgettext("a number of dice", "three"),
    4: pgettext("a number of dice", "four"),
    5: pgettext("a number of dice", "five"),
    6: pgettext("a number of dice", "six"),
    7: pgettext("a number of dice", "seven"),
    8: pgettext("a number of dice", "eight"),
    9: pgettext("a number of dice", "nine"),
    10: pgettext("a number of dice", "ten"),
}


class Records(NamedTuple):
    club: int | None
    tonight: int | None


class Goal(NamedTuple):
    # How much the room cares, beside the other goals.
    weight: int
    # It ends a sentence that begins "Needs two more 5s".
    purpose: str
    point: Point
    counts: range


class Need(NamedTuple):
    words: str
    chance: float

    @property
    def odds(self) -> str:
        """Rounding never makes a chance look certain."""
        if self.chance > 1 / 2:
            return percent(min(self.chance, 0.99), 0)
        one_in = 1 / self.chance
        rounded = figure(f"{round(one_in, 1 if one_in < 10 else None):g}")
        # Translators: a chance, such as 1 in 9.
        return _("1 in %(number)s", number=rounded)


class Featured(NamedTuple):
    game: GameState
    seat: SeatState
    frame: Frame
    need: Need | None
    # The dice of the frame before stay on the table until this one's first throw.
    thrower: SeatState
    thrown: Frame | None

    @property
    def set_aside(self) -> list[int]:
        """Before the latest throw, and since any fresh dice."""
        if self.thrown is None:
            return []
        *earlier, latest = self.thrown.throws
        kept = [face for throw in earlier for face in throw.kept]
        return kept[len(kept) - (DICE_IN_HAND - len(latest.dice)) :]


def featured_frame(games: Iterable[GameState], records: Records, now: datetime) -> Featured | None:
    """Goals are weighed by their chance before the frame began, so that the screen stays with a
    frame while its goal is in reach. With no such goal, it is the sheet with the best total."""
    moving = [(game, seat) for game in games for seat in game.to_move]
    moving = [(game, seat) for game, seat in moving if not _is_idle(game, now)] or moving
    goals = [(game, seat, goal) for game, seat in moving for goal in _goals(game, seat, records)]
    goals.sort(key=lambda each: -each[2].weight * _chance_at_first(each[0].odds.rules, each[2]))
    for game, seat, goal in goals:
        if need := _need(_frame_of(game, seat), goal):
            return _featured(game, seat, need)
    if not moving:
        return None
    game, seat = max(moving, key=lambda each: each[0].odds.terms.merit(each[1].sheet.total))
    frame = _frame_of(game, seat)
    if frame.point is None or game.odds.terms.lowest_wins:
        return _featured(game, seat, None)
    if frame.point is Point.H:
        # Translators: ends “Needs a straight …”.
        purpose = ngettext(
            "for %(num)s point", "for %(num)s points", game.odds.rules.hooligan_points
        )
        goal = Goal(0, purpose, Point.H, range(1, 2))
    elif frame.count < NEARLY_FIVE:
        return _featured(game, seat, None)
    else:
        five_or_more = range(DICE_IN_HAND, game.odds.rules.most_in_a_frame + 1)
        goal = Goal(0, pgettext("Needs two 5s…", "for five of a kind"), frame.point, five_or_more)
    return _featured(game, seat, _need(frame, goal))


def _is_idle(game: GameState, now: datetime) -> bool:
    """A table with a clock moves its players on by itself."""
    if game.table.turn_seconds is None and game.deadline:
        return game.table.is_stopped or now - (game.deadline - SILENCE) > IDLE_AFTER
    return game.table.is_stopped


def _frame_of(game: GameState, seat: SeatState) -> Frame:
    return game.play_of(seat).frame or Frame.start(seat.sheet)


def _featured(game: GameState, seat: SeatState, need: Need | None) -> Featured:
    frame = _frame_of(game, seat)
    if frame.throws:
        return Featured(game, seat, frame, need, seat, frame)
    thrower = (game.table.pace is Pace.TURNS and GameView(game).last_to_move) or seat
    finished = game.play_of(thrower).finished
    return Featured(game, seat, frame, need, thrower, finished[-1] if finished else None)


def _goals(game: GameState, seat: SeatState, records: Records) -> Iterator[Goal]:
    """Only a last frame decides anything."""
    sheet, rules = seat.sheet, game.odds.rules
    if len(sheet.open_points) > 1 or game.odds.terms.lowest_wins:
        return
    point, total = sheet.open_points[0], sheet.total
    possible = range(2 if point is Point.H else rules.most_in_a_frame + 1)
    for weight, purpose, totals in _targets(game, seat, records):
        counts = [count for count in possible if totals.covers(total + rules.score(point, count))]
        if counts and counts[0]:
            yield Goal(weight, purpose, point, range(counts[0], counts[-1] + 1))


def _targets(
    game: GameState, seat: SeatState, records: Records
) -> Iterator[tuple[int, str, Totals]]:
    terms = game.odds.terms
    if terms.jackpot:
        yield 1000, pgettext("Needs two 5s…", "for the jackpot"), terms.jackpot
    if records.club is not None:
        yield 100, pgettext("Needs two 5s…", "for a club record"), Totals(records.club + 1, None)
    if terms.is_among_players:
        rivals = [each.sheet for each in game.seats if each is not seat]
        ahead = Totals(max(sheet.total for sheet in rivals) + 1, None)
        is_last, is_final = all(sheet.is_full for sheet in rivals), game.table.final_of is not None
        win = (
            pgettext("Needs two 5s…", "to win the final")
            if is_final
            else pgettext("Needs two 5s…", "to win")
        )
        yield (
            10_000 if is_final else 20,
            win if is_last else pgettext("Needs two 5s…", "to take the lead"),
            ahead,
        )
    if records.tonight is not None and records.tonight != records.club:
        yield (
            30,
            pgettext("Needs two 5s…", "for tonight's best total"),
            Totals(records.tonight + 1, None),
        )
    for rank, band in enumerate(terms.bands, 1):
        yield (
            rank,
            pgettext("Needs two 5s…", "to reach %(total)s", total=band.low),
            Totals(band.low, None),
        )


@lru_cache(maxsize=1024)
def _chance_at_first(rules: HouseRules, goal: Goal) -> float:
    return chance_of_counts(Frame.start(Sheet(rules)), goal.point, goal.counts)


def _need(frame: Frame, goal: Goal) -> Need | None:
    """None once the goal is reached, or out of reach."""
    chance, have = chance_of_counts(frame, goal.point, goal.counts), frame.count
    if frame.point is None and frame.throws and goal.point is not Point.H:
        have = frame.throws[-1].dice.count(int(goal.point))
    least, most = goal.counts[0] - have, goal.counts[-1] - have
    if least <= 0 or not LEAST_CHANCE <= chance < 1:
        return None
    if goal.point is Point.H:
        # Translators: the purpose is a phrase such as “for the jackpot” or “to win”.
        return Need(_("Needs a straight %(purpose)s", purpose=goal.purpose), chance)
    has_ceiling = goal.counts[-1] < frame.sheet.rules.most_in_a_frame
    return Need(_dice_needed(goal, least, most if has_ceiling else None, have > 0), chance)


def _dice_needed(goal: Goal, least: int, most: int | None, has_some: bool) -> str:
    values = {"num": _in_words(least), "face": goal.point, "purpose": goal.purpose}
    if most is None:
        if has_some:
            # Translators: such as “Needs two more 5s for the jackpot”. The face is a die's number.
            return ngettext(
                "Needs %(num)s more %(face)s %(purpose)s",
                "Needs %(num)s more %(face)ss %(purpose)s",
                least,
                **values,
            )
        # Translators: such as “Needs two 5s for the jackpot”. The face is a die's number.
        return ngettext(
            "Needs %(num)s %(face)s %(purpose)s",
            "Needs %(num)s %(face)ss %(purpose)s",
            least,
            **values,
        )
    if most == least:
        if has_some:
            return ngettext(
                "Needs exactly %(num)s more %(face)s %(purpose)s",
                "Needs exactly %(num)s more %(face)ss %(purpose)s",
                least,
                **values,
            )
        return ngettext(
            "Needs exactly %(num)s %(face)s %(purpose)s",
            "Needs exactly %(num)s %(face)ss %(purpose)s",
            least,
            **values,
        )
    values["most"] = _in_words(most)
    if has_some:
        return _("Needs %(num)s to %(most)s more %(face)ss %(purpose)s", **values)
    return _("Needs %(num)s to %(most)s %(face)ss %(purpose)s", **values)


def _in_words(number: int) -> str:
    return _NUMBERS.get(number, str(number))
