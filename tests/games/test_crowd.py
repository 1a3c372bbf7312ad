import pytest

from bank.odds import read_odds
from bank.refusals import HouseCannotCover
from bank.tables.first_night import bankroll_for, set_aside_for_one
from tests.support.club import POT, SATURDAY, Club


@pytest.mark.parametrize(
    "text",
    [
        SATURDAY,
        f"max_prize = 500\n{SATURDAY}",
        'kind = "pay-table"\n[pays]\n"100+" = "500 chips"',
    ],
)
def test_the_most_set_aside_is_found_at_whichever_fee_needs_it(text):
    odds = read_odds(f"{text}\n[fee]\nmin = 1\nmax = 30")
    fees = range(odds.min_fee, odds.max_fee + 1)
    assert set_aside_for_one(odds) == max(map(odds.reserve, fees))


def test_the_bankroll_for_a_crowd_seats_it_and_no_more(store):
    club = Club(store, bankroll_for(3, [read_odds(SATURDAY), read_odds(POT)]))
    table = club.table(SATURDAY)
    for name in ("Ann", "Bob", "Cy"):
        club.enter(table, club.player(name, 1000), fee=1000)
    with pytest.raises(HouseCannotCover):
        club.enter(table, club.player("Di", 1000), fee=1000)


def test_what_the_house_adds_is_counted_for_every_pot_that_could_begin():
    assert bankroll_for(7, [read_odds(f"{POT}added = 10")]) >= 4 * 10
