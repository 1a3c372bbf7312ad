"""Each player's results beside best play and luck, for games whose dice the bank derived."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain
from math import ceil, exp, log
from sys import float_info
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bank.accounts.people import names_of
from bank.odds import Odds
from bank.odds.solver import best_average_total, best_return, moments
from bank.reports.luck_evidence import (
    Evidence,
    Offer,
    Sheets,
    average_in_reach,
    enough_to_mark,
    weigh,
)
from bank.store.models import DiceKind, Game, OddsPrice, OddsVersion, Seat
from bank.tables.fee_prices import best_play_costs

PLAYERS_ON_A_PAGE = 15


class Totals(NamedTuple):
    """Averages for a game."""

    lowest_wins: bool
    actual: float
    best_play: float
    in_reach: float


class PlayerLuck(NamedTuple):
    name: str
    games: int
    totals: list[Totals]
    fees: int
    payouts: int
    expected: float
    evidence: Evidence
    is_marked: bool
    # The most often that luck gives anyone such results, in a club of this size.
    chance: float


class ClubLuck(NamedTuple):
    shown: list[PlayerLuck]
    players: int
    marked: int
    page: int
    pages: int


def players_luck(session: Session, page: int = 1) -> ClubLuck:
    """The most surprising first. A page past the last gives the last."""
    sheets = _settled_sheets(session)
    accounts, _, odds_ids, *_ = sheets.T
    offers = _offers(session, set(odds_ids.tolist()))
    ranked = weigh(sheets, offers)
    players = len(ranked)
    pages = max(1, ceil(players / PLAYERS_ON_A_PAGE))
    page = min(max(page, 1), pages)
    shown = ranked[(page - 1) * PLAYERS_ON_A_PAGE : page * PLAYERS_ON_A_PAGE]
    names = names_of(session, (each.account for each in shown))

    @cache
    def expected(odds_id: int, fee: int) -> float:
        odds = offers[odds_id].odds
        costs = best_play_costs(session, odds_id, odds, fee)
        return moments(costs)[0] if costs else fee * best_return(odds, fee)

    def luck_of(evidence: Evidence) -> PlayerLuck:
        own = list(map(Sheets._make, sheets[accounts == evidence.account].tolist()))
        return PlayerLuck(
            name=names[evidence.account],
            games=sum(each.games for each in own),
            totals=_totals(own, offers, players),
            fees=sum(each.games * each.fee for each in own),
            payouts=sum(each.games * each.payout for each in own),
            expected=sum(each.games * expected(each.odds_id, each.fee) for each in own),
            evidence=evidence,
            is_marked=evidence.strength >= enough_to_mark(players),
            chance=max(exp(min(0, log(players) - evidence.strength)), float_info.min),
        )

    marked = sum(each.strength >= enough_to_mark(players) for each in ranked)
    return ClubLuck(list(map(luck_of, shown)), players, marked, page, pages)


def offer_of(odds: Odds, payouts: Sequence[tuple[str | Fraction, float]]) -> Offer:
    """From best play's payouts for a chip at the smallest fee, where the return is highest.
    What a pot or a jackpot pays depends on other people, so only totals speak there."""
    if odds.terms.is_among_players or odds.terms.jackpot:
        return Offer(odds, None)
    return Offer(odds, sum(Fraction(returns) * chance for returns, chance in payouts))


def _settled_sheets(session: Session) -> NDArray[np.int64]:
    alike = (Game.odds_id, Seat.fee, Seat.payout)
    query = (
        select(Seat.account_id, Seat.night, *alike, func.count(), func.sum(Seat.total))
        .join(Game, Game.id == Seat.game_id)
        .where(Seat.night.is_not(None), Game.dice == DiceKind.DERIVED)
        # With the night first, seats are read in about the order in which they were written.
        .group_by(Seat.night, Seat.account_id, *alike)
    )
    cells = chain.from_iterable(session.connection().execute(query))
    return np.fromiter(cells, np.int64).reshape(-1, len(Sheets._fields))


def _offers(session: Session, ids: set[int]) -> dict[int, Offer]:
    query = select(OddsVersion, OddsPrice.payouts).join(OddsPrice).where(OddsVersion.id.in_(ids))
    return {each.id: offer_of(each.odds, payouts) for each, payouts in session.execute(query)}


def _totals(own: Sequence[Sheets], offers: Mapping[int, Offer], players: int) -> list[Totals]:
    found = []
    for low in (False, True):
        if alike := [each for each in own if offers[each.odds_id].odds.terms.lowest_wins is low]:
            games = [(offers[each.odds_id].odds, each.games) for each in alike]
            count = sum(each.games for each in alike)
            best = sum(best_average_total(odds.rules, low) * times for odds, times in games)
            actual = sum(each.points for each in alike) / count
            found.append(Totals(low, actual, best / count, average_in_reach(games, low, players)))
    return found
