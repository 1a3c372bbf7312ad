from datetime import date

from bank.seasons.calendar import current_season
from bank.seasons.planning import SeasonPlan, add_season
from bank.seasons.standings import standing_of, top
from bank.store.models import RankedBy


def test_games_count_whether_played_before_or_after_the_season_is_named(club):
    table, ann = club.table(), club.player()
    first = club.play(table, ann).seats[0].total
    for way in reversed(RankedBy):
        plan = SeasonPlan("Spring", date(2026, 3, 1), date(2026, 5, 31), way)
        club.do(add_season, plan, club.banker, club.now)
    second = club.play(table, ann).seats[0].total
    season = club.read(current_season, club.now)
    (leader,) = club.read(top, season, 4)
    assert (leader.place, leader.games, leader.score) == (1, 2, (first + second) / 2)
    assert club.read(standing_of, season, ann.id) == leader
