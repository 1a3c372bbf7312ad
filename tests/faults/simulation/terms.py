"""The simulated club's odds: the file that the bank reads, and the same worked out by hand."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter
from typing import NamedTuple


class Jackpot(NamedTuple):
    lowest_total: int
    start: int
    per_game: int


@dataclass(frozen=True)
class Terms:
    kind: str
    section: str
    # From the fees and totals in order of play, and the bank's total, to the payouts.
    pay: Callable
    # The largest payout for a fee.
    most: Callable
    held_over: int | None = None
    max_prize: int | None = None
    # From a sheet to the number of fees that it earns besides.
    bonus: Callable = lambda counts: 0
    jackpot: Jackpot | None = None
    added: int = 0

    @property
    def text(self):
        held = f"approve_over = {self.held_over}\n" if self.held_over else ""
        cap = f"max_prize = {self.max_prize}\n" if self.max_prize else ""
        fees = "[fee]\nmin = 1\nmax = 100\n"
        return f'name = "Simulated"\nkind = "{self.kind}"\n{held}{cap}{fees}{self.section}'


def total_of(counts):
    return sum(count * (20 if point == "H" else int(point)) for point, count in counts.items())


def pay_table(top, held_over=None):
    def pay(fees, totals, _bank):
        return [
            fee * top if total >= 65 else fee * 3 // 2 if total >= 45 else 0
            for fee, total in zip(fees, totals, strict=True)
        ]

    section = f'[pays]\n"45-64" = "1 to 2"\n"65+" = "{top} for 1"\n'
    return Terms("pay-table", section, pay, lambda fee: fee * top, held_over)


def beat_the_bank(held_over=None):
    def pay(fees, totals, bank):
        return [
            fee * 2 if total > bank + 2 else fee if total == bank + 2 else 0
            for fee, total in zip(fees, totals, strict=True)
        ]

    section = '[bank]\nodds = "evens"\nhead_start = 2\nties = "push"\n'
    return Terms("beat-the-bank", section, pay, lambda fee: fee * 2, held_over)


def local_pay_table(held_over=None):
    def pay(fees, totals, _bank):
        return [
            min(fee * 3, 100) if total >= 65 else 12 if total >= 45 else 0
            for fee, total in zip(fees, totals, strict=True)
        ]

    section = (
        '[rules]\nholding = false\nextra_straights = ["1-3-4-5-6"]\n'
        '[pays]\n"45-64" = "12 chips"\n"65+" = "2 to 1"\n'
        '[jackpot]\ntotal = "60+"\nstart = 21\nper_game = 3\n'
    )

    def most(fee):
        return max(min(fee * 3, 100), 12) + 21 + 3

    return Terms("pay-table", section, pay, most, held_over, 100, jackpot=Jackpot(60, 21, 3))


def side_bet():
    def pay(fees, _totals, _bank):
        return [0] * len(fees)

    section = '[bonus]\nhooligan = "200%"\n'
    return Terms(
        "pay-table", section, pay, lambda fee: fee * 2, bonus=lambda counts: 2 * counts["H"]
    )


def ties_win():
    def pay(fees, totals, bank):
        return [
            min(fee * 2, 100) * (total >= bank) for fee, total in zip(fees, totals, strict=True)
        ]

    def most(fee):
        return min(fee * 2, 100) + fee

    section = '[bank]\nodds = "evens"\nties = "win"\n[bonus]\nhooligan = "100%"\n'
    return Terms("beat-the-bank", section, pay, most, max_prize=100, bonus=itemgetter("H"))


def pot(rake, held_over=None, wins="highest", added=0):
    def pay(fees, totals, _bank):
        totals = [-total for total in totals] if wins == "lowest" else totals
        prize = sum(fees) - sum(fees) * rake // 100 + added
        places = [70, 30] + [0] * len(fees)
        shares = []
        for total in totals:
            ahead, tied = sum(other > total for other in totals), totals.count(total)
            shares.append(Fraction(sum(places[ahead : ahead + tied]), 100 * tied))
        payouts = [int(prize * share) for share in shares]
        best_first = sorted(range(len(fees)), key=lambda player: -totals[player])
        for player in best_first[: prize - sum(payouts)]:
            payouts[player] += 1
        return payouts

    section = f'[pot]\nsplit = [70, 30]\nrake = "{rake}%"\nwins = "{wins}"\nadded = {added}\n'
    return Terms("pot", section, pay, lambda fee: fee, held_over, added=added)


ODDS = (
    pay_table(3),
    pay_table(3, held_over=5),
    beat_the_bank(),
    beat_the_bank(held_over=30),
    pot(5),
    pot(10, held_over=30),
    local_pay_table(),
    local_pay_table(held_over=20),
    side_bet(),
    ties_win(),
    pot(5, wins="lowest", added=15),
)
