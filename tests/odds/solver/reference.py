"""A plain induction, one sheet at a time, that shares no code with the solver.

It is the yardstick for speed too, so it is not made slow: NumPy does all throws and totals at
once, and whatever depends only on the dice is worked out once.
"""

from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np

H = 7
ALL_POINTS = (1, 2, 3, 4, 5, 6, H)


@cache
def falls(dice):
    seen = Counter(tuple(sorted(faces)) for faces in product(range(1, 7), repeat=dice))
    return {faces: times / 6**dice for faces, times in seen.items()}


@cache
def final_counts(aside, count, throws_left, fresh_dice, at_once, just_thrown):
    chances = np.zeros(16)
    earns_fresh_dice = fresh_dice and (just_thrown == 5 or not at_once)
    if throws_left == 0 or (aside == 5 and not earns_fresh_dice):
        chances[count] = 1
        return chances
    aside %= 5
    for faces, chance in falls(5 - aside).items():
        hits = faces.count(1)
        chances += chance * final_counts(
            aside + hits, count + hits, throws_left - 1, fresh_dice, at_once, hits
        )
    return chances


@cache
def straight_after(kept, dice, throws_left, choose, hands, holding):
    if "".join(map(str, sorted(kept + dice))) in hands:
        return 1.0
    if throws_left == 0:
        return 0.0
    new = set(dice) - set(kept) if holding else ()
    holds = [{*kept, *more} for size in range(5) for more in combinations(new, size)]
    return choose(
        straight_from(tuple(sorted(hold)), throws_left, choose, hands, holding)
        for hold in holds
        if any(hold <= set(map(int, hand)) for hand in hands)
    )


@cache
def straight_from(kept, throws_left, *way):
    return sum(
        chance * straight_after(kept, dice, throws_left - 1, *way)
        for dice, chance in falls(5 - len(kept)).items()
    )


@cache
def dice_tables(left, rules):
    throws, fresh = falls(5), (rules.fresh_dice, rules.fresh_dice_at_once)
    hands = ("12345", "23456", *(hand.replace("-", "") for hand in rules.extra_straights))
    most, least = (
        np.array([straight_after((), dice, left, choose, hands, rules.holding) for dice in throws])
        for choose in (max, min)
    )
    return (
        np.array(list(throws.values())),
        {number: np.array([dice.count(number) for dice in throws]) for number in range(1, 7)},
        np.array([final_counts(hits, hits, left, *fresh, hits) for hits in range(6)]),
        most[:, None],
        least[:, None],
    )


def reference_return(pays, rules, hooligan_bonus=0.0, five_bonus=0.0):
    """The best expected payout, where `pays(total)` is what a finished sheet is paid."""
    highest = 21 * 15 + rules.hooligan_points
    values = {(): np.array([float(pays(total)) for total in range(highest + 1)])}
    for size in range(1, 8):
        sheets = [ALL_POINTS[-size:]] if rules.fixed_order else combinations(ALL_POINTS, size)
        for sheet in sheets:
            values[sheet] = _sheet_values(sheet, values, rules, hooligan_bonus, five_bonus)
    return float(values[ALL_POINTS][0])


def _sheet_values(sheet, values, rules, hooligan_bonus, five_bonus):
    to_come = sum(rules.hooligan_points if point == H else 15 * point for point in sheet)
    width = len(values[()]) - to_come
    endings = {}
    for point in sheet[:1] if rules.fixed_order else sheet:
        after = values[tuple(other for other in sheet if other != point)]
        if point == H:
            endings[H] = after[:width], after[rules.hooligan_points :] + hooligan_bonus
        else:
            endings[point] = after[point * np.arange(16)[:, None] + np.arange(width)]
            endings[point][5:] += five_bonus

    value = np.zeros(width)
    for throws_left in (1, 2) if rules.passing else (2,):
        chances, showing, counts, most, least = dice_tables(throws_left, rules)
        best = np.tile(value, (len(chances), 1))  # What a pass is worth, where there is one.
        for point, ending in endings.items():
            if point == H:
                gain = ending[1] - ending[0]
                declared = ending[0] + np.where(gain > 0, most, least) * gain
            else:
                declared = (counts @ ending)[showing[point]]
            np.maximum(best, declared, out=best)
        value = chances @ best
    return value


def reference_for_table(table, rules, fee=1):
    def pays(total):
        band, jackpot = table.band_for(total), table.jackpot
        chips = min(band.chips or band.returns * fee, table.max_prize or np.inf) if band else 0
        if jackpot:
            chips += jackpot.per_game + jackpot.start * jackpot.covers(total)
        return chips / fee

    return reference_return(pays, rules, float(table.hooligan_bonus), float(table.five_bonus))


def pays_against(terms, bank_totals, fee=1):
    """What each total is paid on average, by the product's own rule for settling a game."""
    width = len(bank_totals)
    by_lead = [float(terms.returns_against(lead, 0, fee)) for lead in range(1 - width, width)]
    pays = np.convolve(by_lead, bank_totals, "valid")
    return lambda total: pays[min(total, width - 1)]
