"""The browser reads all the odds that the bank can publish, and pays them to the chip."""

from random import Random

import pytest

from bank.odds import Stake
from bank.odds.kinds import SECTIONS
from bank.odds.reading.schema import FeeSection, OddsFile
from bank.rules import FrameResult, Point, Sheet
from bank.rules.house_rules import RULES
from tests.checker.asking import ask
from tests.checker.games import random_odds


@pytest.fixture(scope="module")
def every_sort():
    chance = Random(3)
    return [random_odds(chance) for _ in range(150)]


def test_the_page_knows_every_rule_and_key_of_an_odds_file(checker, every_sort):
    sections = {"fee": FeeSection} | SECTIONS
    due = {(key,) for key in (*OddsFile.model_fields, *SECTIONS)}
    due |= {("rules", key) for key in RULES}
    due |= {(name, key) for name in sections for key in getattr(sections[name], "model_fields", ())}
    documents = [odds.to_document() for odds in every_sort]
    tried = {(key,) for document in documents for key in document}
    tried |= {
        (name, key)
        for each in documents
        for name in ("rules", *sections)
        for key in each.get(name, ())
    }
    assert due - tried == set(), "random_odds must use these, and the page must know them"
    found = ask(checker, "(document) => Odds.read(document).approveOver", documents)
    assert found == [odds.approve_over for odds in every_sort]


def test_reserves_agree(checker, every_sort):
    cases = [(odds, (odds.min_fee, odds.max_fee - 1)) for odds in every_sort]
    function = "([document, fees]) => fees.map(Odds.read(document).reserve)"
    found = ask(checker, function, [(odds.to_document(), fees) for odds, fees in cases])
    assert found == [list(map(odds.reserve, fees)) for odds, fees in cases]


def test_payouts_agree_where_totals_often_tie(checker, every_sort):
    chance, cases, due = Random(4), [], []

    def plain(sheet):
        return {"total": sheet.total, "madeH": sheet.made_hooligan, "fives": sheet.fives}

    for odds in every_sort * 5:
        bank, *sheets = (
            Sheet(odds.rules, (FrameResult(Point("1"), ones), FrameResult(Point.H, ones // 6)))
            for ones in chance.choices(range(3, 7), k=chance.randint(3, 9))
        )
        fee = chance.randint(odds.min_fee, odds.max_fee)
        due.append(odds.payouts([Stake(fee, sheet) for sheet in sheets], bank, 11))
        stakes = [{"fee": fee, "sheet": plain(sheet)} for sheet in sheets]
        cases.append((odds.to_document(), stakes, plain(bank)))
    function = "([odds, stakes, bank]) => Odds.read(odds).payouts(stakes, bank, 11).map(Number)"
    assert ask(checker, function, cases) == due
