"""The simulated club's odds: the file that the bank reads, and the same worked out by hand."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Terms:
    kind: str
    section: str
    # From the fees and totals in order of play, and the bank's total, to the payouts.
    pay: Callable
    # The largest payout for a fee.
    most: Callable
    held_over: int | None = None

    @property
    def text(self):
        held = f"approve_over = {self.held_over}\n" if self.held_over else ""
        fees = "[fee]\nmin = 1\nmax = 100\n"
        return f'name = "Simulated"\nkind = "{self.kind}"\n{held}{fees}{self.section}'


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


def pot(rake, held_over=None):
    def pay(fees, totals, _bank):
        prize = sum(fees) - sum(fees) * rake // 100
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

    section = f'[pot]\nsplit = [70, 30]\nrake = "{rake}%"\n'
    return Terms("pot", section, pay, lambda fee: fee, held_over)


ODDS = (
    pay_table(3),
    pay_table(3, held_over=5),
    beat_the_bank(),
    beat_the_bank(held_over=30),
    pot(5),
    pot(10, held_over=30),
)
