import re
from pathlib import Path

import pytest

from bank.odds import parse_returns, read_odds
from bank.odds.solver import best_return, price

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/odds.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```(?:toml|csv)\n(.*?)```", MANUAL, re.DOTALL)
PRESETS = {file.name: file for file in ROOT.glob("config/presets/*.toml")}


def preset(name):
    return read_odds(PRESETS[name].read_bytes())


def test_the_examples_are_odds_that_a_banker_could_publish():
    assert len(EXAMPLES) == 6
    assert all(0.75 <= best_return(read_odds(text)) <= 1 for text in EXAMPLES[:-1])


def test_the_cautionary_example_returns_what_the_manual_says():
    priced = price(read_odds(EXAMPLES[-1]))
    assert f"gets {priced.score_play.returns:.0%} back" in MANUAL
    assert f"gets {priced.best_return:.0%}." in MANUAL


def test_the_spellings_pay_what_the_manual_says():
    rows = re.findall(r"^\| (`[^|]*) \| (\d+) \|$", MANUAL, re.MULTILINE)
    assert len(rows) == 6
    for spellings, back in rows:
        assert {10 * parse_returns(one) for one in spellings.split("`")[1::2]} == {int(back)}


@pytest.mark.parametrize("name", sorted(PRESETS))
def test_each_preset_is_fair_and_listed_at_its_price(name):
    priced = price(preset(name))
    assert 0.90 <= priced.rounded_return <= priced.best_return + 1e-9 <= 0.98
    assert f"| `{name}` | {priced.best_return:.1%} |" in MANUAL
    assert re.match(r"# [^\n]+\.\n[^#]", PRESETS[name].read_text(encoding="utf-8"))


def test_presets_have_the_character_that_they_claim():
    small, long_shot = preset("small-bankroll.toml"), preset("long-shot.toml")
    assert small.reserve(small.max_fee) <= 20
    assert price(small).best.win_chance > 0.4 > 0.1 > price(long_shot).best.win_chance
    assert long_shot.approve_over < long_shot.largest_payout(long_shot.max_fee)
