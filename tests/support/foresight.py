"""A player who knows the server's seed, and tries every choice on the real engine."""

from functools import cache

from bank.rules import Declare, Frame, Keep, Pass, Sheet
from bank.rules.point import POINTS


def endings(rules, roll, number):
    """The moves that lead to each result that this frame can have, whatever is open."""
    throw = cache(lambda throw, count: roll(number, throw, count))
    found = {}

    def search(frame, moves):
        if frame.is_over:
            found.setdefault(frame.result, moves)
        for move in frame.legal_moves:
            if isinstance(move, Declare):
                after = frame.declare(move.point)
            elif isinstance(move, Keep):
                after = frame.keep(move.faces)
            else:
                dice = throw(len(frame.throws) + 1, frame.dice_to_throw)
                after = frame.pass_(dice) if isinstance(move, Pass) else frame.throw(dice)
            search(after, (*moves, move))

    search(Frame.start(Sheet(rules)), ())
    return found


def foreseen_moves(rules, roll, lowest=False):
    """For the highest total that these dice allow, or the lowest. Points may come in any order."""
    sign = -1 if lowest else 1
    best = {frozenset(): (0, ())}
    for number in range(1, len(POINTS) + 1):
        options = {}
        for (point, count), moves in endings(rules, roll, number).items():
            merit = sign * rules.score(point, count)
            if point not in options or merit > options[point][0]:
                options[point] = merit, moves
        before, best = best, {}
        for used, (total, earlier) in before.items():
            for point, (merit, moves) in options.items():
                if point not in used:
                    after = used | {point}
                    if after not in best or total + merit > best[after][0]:
                        best[after] = total + merit, earlier + moves
    return best[frozenset(POINTS)][1]
