"""A guest is shown the top prize before any percentage."""

import pytest

from tests.support.club import BEAT_THE_BANK, POT, SATURDAY

FEE = "[fee]\nmin = 10\nmax = 10\n"


@pytest.mark.parametrize(
    ("odds", "seats", "prize"),
    [
        (SATURDAY, 1, 260),
        ("max_prize = 100\n" + SATURDAY, 1, 100),
        (SATURDAY.replace('"105+"', '"105-335"') + '"400+" = "99 to 1"\n', 1, 260),
        (BEAT_THE_BANK, 1, 20),
        # 70% of four fees less the rake, and the chip that is left over.
        (POT, 4, 27),
    ],
    ids=["bands", "capped", "out of reach", "bank", "pot"],
)
def test_the_lobby_fee_page_and_wall_sheet_lead_with_it(club, visit, odds, seats, prize):
    table, phone = club.table(odds + FEE, seats=seats), visit(club.player())
    lobby = phone.get("/lobby").document.one(id=f"table-{table}").text
    assert lobby.index(f"Top prize {prize} ") < lobby.index("% back")
    for page in (phone.press("Play here"), visit(club.banker).get("/odds/1/wall")):
        assert page.text.index(f"Top prize: {prize} chips") < page.text.index("of every 100")
