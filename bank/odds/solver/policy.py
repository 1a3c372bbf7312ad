"""How a frame ends for a player who follows a solution, for many totals at once."""

from typing import NamedTuple

import numpy as np

from bank.odds.solver.choosing import SCORE_DECIMALS, ending_values, ties_with
from bank.odds.solver.hooligan_chances import Aim, declared_hooligan
from bank.odds.solver.induction import Solution
from bank.odds.solver.number_chances import declared_number
from bank.odds.solver.sheets import Floats, Indices, declarable
from bank.odds.solver.solutions import score_play
from bank.odds.solver.throws import throws_for
from bank.rules import Point


class _Declaration(NamedTuple):
    values: Floats
    """By what is showing and by total."""
    endings: list[tuple[Floats, Floats | float]]
    """Chances by what is showing and by count, each with the totals at which they apply."""


def frame_endings(solution: Solution, sheet: int, totals: Indices) -> dict[Point, Floats]:
    """The chance that the frame ends on each point, by count and total."""
    if not len(totals):
        return {point: np.zeros((1, 0)) for point in declarable(sheet, solution.rules)}
    _, example, column = np.unique(
        np.minimum(totals, solution.ceiling), return_index=True, return_inverse=True
    )
    distinct = totals[example]
    endings, passes = _after_throw(solution, sheet, distinct, 2, solution.rules.passing)
    if solution.rules.passing:
        for point, later in _after_throw(solution, sheet, distinct, 1, False)[0].items():
            endings[point] += passes * later
    return {point: chances.take(column, 1) for point, chances in endings.items()}


def _after_throw(
    solution: Solution, sheet: int, totals: Indices, throws_left: int, may_pass: bool
) -> tuple[dict[Point, Floats], Floats]:
    """The endings of frames declared on this throw, and the chance of a pass instead."""
    points = declarable(sheet, solution.rules)
    showing, chances = throws_for(points)
    declarations, values = _moves(solution, sheet, totals, throws_left, may_pass)
    # Score play chooses alike at every total, so one will do.
    _, by_score = _moves(score_play(solution.rules), sheet, totals[:1], throws_left, may_pass)
    order = np.argsort(-by_score.round(SCORE_DECIMALS), axis=0, kind="stable")
    liking = (len(values) - np.argsort(order, axis=0)).astype(np.uint8)
    liking = liking * (values >= ties_with(values.max(axis=0)))
    chosen = liking == liking.max(axis=0)

    endings = {}
    for place, (point, declaration) in enumerate(zip(points, declarations, strict=True)):
        shows = showing[place] == np.arange(len(declaration.values))[:, None]
        declared = (shows * chances) @ chosen[place].astype(np.float64)
        endings[point] = np.sum([ends.T @ declared * at for ends, at in declaration.endings], 0)
    return endings, chances @ chosen[len(points) :].any(axis=0)


def _moves(
    solution: Solution, sheet: int, totals: Indices, throws_left: int, may_pass: bool
) -> tuple[list[_Declaration], Floats]:
    """Each declaration, and the values by move, kind of throw and total. A pass comes last."""
    points = declarable(sheet, solution.rules)
    showing, chances = throws_for(points)
    declarations = [_declare(solution, sheet, point, totals, throws_left) for point in points]
    values = np.empty((len(points) + may_pass, len(chances), len(totals)))
    for place, declaration in enumerate(declarations):
        declaration.values.take(showing[place], 0, out=values[place], mode="clip")
    values[len(points) :] = solution.after_pass[solution.position[sheet, totals]]
    return declarations, values


def _declare(
    solution: Solution, sheet: int, point: Point, totals: Indices, throws_left: int
) -> _Declaration:
    worth = ending_values(solution, sheet, point, totals[:, None]).T
    if point is not Point.H:
        ends = declared_number(throws_left, solution.rules.fresh_dice)
        return _Declaration(ends @ worth, [(ends, 1.0)])
    wanted = worth[1] >= ties_with(worth[0])
    making, missing = (declared_hooligan(throws_left, aim) for aim in (Aim.MAKE, Aim.MISS))
    return _Declaration(
        np.where(wanted, making @ worth, missing @ worth),
        [(making, wanted * 1.0), (missing, ~wanted * 1.0)],
    )
