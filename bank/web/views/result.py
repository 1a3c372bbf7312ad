"""A game that is over, as one person sees it."""

from datetime import timedelta
from functools import cached_property

from bank.accounts.people import names_of
from bank.games.positions import bank_play
from bank.games.real_dice import is_correctable
from bank.games.state import SeatState
from bank.odds import share_wording
from bank.odds.kinds.terms import Stake
from bank.odds.solver import Slip, slips
from bank.reports.history import NewBest, bests_in_game
from bank.reports.standings import BIG_WIN
from bank.rules import Play, Throw, parse_move
from bank.store.models import Hold, Status
from bank.web.context import now, reading
from bank.web.translating import listed
from bank.web.views.dice import DiceView
from bank.web.views.figures import ordinal
from bank.web.views.game import CROWD, GameView
from bank.words import _, ngettext

# A result this fresh is revealed; an older one is simply shown.
JUST_NOW = timedelta(seconds=8)


class ResultView(GameView):
    """What may be shown only when the game is over."""

    @property
    def is_fresh(self) -> bool:
        return self.game.ended_at is not None and abs(now() - self.game.ended_at) < JUST_NOW

    @cached_property
    def bank(self) -> Play | None:
        return bank_play(self.game)

    @property
    def last_throws(self) -> list[tuple[SeatState, DiceView]]:
        """Mine, and the one that ended a game in turns: the result replaces the dice at once."""
        if self.game.status is Status.VOID or self.game.uses_real_dice:
            return []
        seats = dict.fromkeys([self.mine, self.thrower])
        return [(seat, self.dice_view_of(seat)) for seat in seats if seat]

    @property
    def has_won(self) -> bool:
        """Getting the fee back, or a part of it, is no win."""
        mine = self.mine
        if mine is None or mine.hold == Hold.DECLINED or self.game.status is Status.VOID:
            return False
        return (mine.payout or 0) > mine.fee

    @cached_property
    def jackpot_shares(self) -> list[tuple[SeatState, int]]:
        """Each winner of the jackpot, and how much of their payout it is."""
        terms = self.game.odds.terms
        if terms.jackpot is None or self.game.status is Status.VOID:
            return []
        return [
            (seat, (seat.payout or 0) - terms.payouts([Stake(seat.fee, seat.sheet)], None)[0])
            for seat in self.game.seats
            if terms.jackpot.covers(seat.sheet.total) and seat.hold != Hold.DECLINED
        ]

    @cached_property
    def cheer(self) -> str | None:
        """For a win that deserves more than a line. A held one waits for its release."""
        mine, terms = self.mine, self.game.odds.terms
        if not (self.has_won and mine and mine.payout) or mine.hold is Hold.WAITING:
            return None
        if mine in dict(self.jackpot_shares):
            return _("Jackpot!")
        if terms.is_among_players:
            is_best = all((seat.payout or 0) <= mine.payout for seat in self.game.seats)
            return _("First prize!") if is_best else None
        prizes = {terms.band_returns(band, mine.fee) for band in terms.bands}
        won = terms.band_for(mine.sheet.total)
        if won and len(prizes) > 1 and terms.band_returns(won, mine.fee) == max(prizes):
            return _("Top prize!")
        return _("Big win!") if mine.payout >= BIG_WIN * mine.fee else None

    @property
    def bests(self) -> list[NewBest]:
        """My own, and anyone's club record."""
        seats = [seat for seat in self.game.seats if seat.hold in (None, Hold.RELEASED)]
        top = max((seat.total or 0 for seat in seats), default=0)
        mine = self.mine.account_id if self.mine else None
        leaders = [seat.account_id for seat in seats if seat.total == top]
        found = bests_in_game(reading(), self.game.id, [*leaders, mine] if mine else leaders)
        return [best for best in found if best.is_club_record or best.account == mine]

    @property
    def my_place(self) -> str | None:
        mine, seats = self.mine, self.game.seats
        if mine is None or mine.total is None or len(seats) == 1:
            return None
        place = ordinal(self.place(mine))
        if sum(seat.total == mine.total for seat in seats) > 1:
            return _("You came joint %(place)s of %(players)s.", place=place, players=len(seats))
        return _("You came %(place)s of %(players)s.", place=place, players=len(seats))

    @property
    def my_bonuses(self) -> str | None:
        earned = [
            # Translators: a bonus, as in: a straight (50% of the fee).
            _(
                "%(feat)s (%(share)s of the fee)",
                feat=bonus.earned_by,
                share=share_wording(bonus.share),
            )
            for bonus in (self.bonuses(self.mine.sheet) if self.mine else [])
        ]
        if not earned:
            return None
        return ngettext(
            "With a bonus for %(feats)s.",
            "With bonuses for %(feats)s.",
            len(earned),
            feats=listed(earned),
        )

    @property
    def who_won_what(self) -> list[str]:
        """For the cashier to read out, best first. Of a crowd, the sheets show the rest."""
        return [_outcome(seat) for seat in self.seats[:CROWD]]

    @property
    def slips(self) -> list[Slip] | None:
        """My choices that cost chips. None where best play is not defined, or I made no choice."""
        game, mine = self.game, self.mine
        if mine is None or game.odds.terms.is_among_players or game.status is Status.VOID:
            return None
        if all(made.is_by_the_service or made.move == str(Throw()) for made in mine.moves):
            return None
        moves = [parse_move(made.move) for made in mine.moves]
        return slips(game.odds, moves, game.dice_source.roll_for(mine.number), mine.fee)

    @property
    def scorers(self) -> list[str]:
        return sorted(names_of(reading(), (scorer for _frame, scorer in self.game.scored)).values())

    @property
    def is_correctable(self) -> bool:
        return is_correctable(self.game)


def _outcome(seat: SeatState) -> str:
    name, paid = seat.name, seat.fee if seat.hold == Hold.DECLINED else seat.payout or 0
    if seat.hold == Hold.WAITING:
        return ngettext(
            "%(name)s wins %(num)s chip, if the banker approves.",
            "%(name)s wins %(num)s chips, if the banker approves.",
            paid,
            name=name,
        )
    if paid > seat.fee:
        return ngettext(
            "%(name)s wins %(num)s chip.", "%(name)s wins %(num)s chips.", paid, name=name
        )
    if paid:
        return ngettext(
            "%(name)s gets %(num)s chip back.", "%(name)s gets %(num)s chips back.", paid, name=name
        )
    return _("No prize for %(name)s.", name=name)
