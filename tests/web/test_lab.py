import pytest

from bank.odds import read_odds
from bank.tables.publishing import presets
from tests.support.club import ALWAYS_TRIPLES, BEAT_THE_BANK, SATURDAY

LAB = "/odds/lab"
BANDS = [("75-84", "evens"), ("85-94", "3 to 1"), ("95-104", "7 to 1"), ("105+", "25 to 1")]


@pytest.fixture
def banker(visit, club):
    return visit(club.banker)


def priced(banker, **typed):
    """What the page's script sends."""
    form = banker.get(f"{LAB}?preset=saturday").fill("price")
    return banker.send(form._replace(values=form.values | typed))


def bands(page):
    typed = [field["value"] for field in page.document.one(**{"data-rows": ""}).all("input")]
    return [row for row in zip(typed[::2], typed[1::2], strict=True) if any(row)]


def part(page, name):
    return page.document.one(id=name).text


@pytest.mark.parametrize(
    ("into", "cells", "filled"),
    [
        (
            "pays-0-totals",
            "Total\tOdds\r\n70-79\t1:1\r\n80-89\t2x\r\n",
            [("70-79", "evens"), ("80-89", "evens")],
        ),
        ("pays-1-pays", "85-90\t4 to 1", [BANDS[0], ("85-90", "4 to 1"), *BANDS[2:]]),
        (
            "pays-4-totals",
            "0\t9\tpush\n100\t\t9:1",
            [*BANDS[:2], ("0-9", "push"), ("100+", "9 to 1")],
        ),
    ],
)
def test_pasted_cells_fill_the_bands_and_keep_the_rest(banker, into, cells, filled):
    page = priced(banker, pasted=cells, pasted_into=into, name="Friday", fee_max="40")
    assert bands(page) == filled
    assert (page.typed_in("name"), page.typed_in("fee_max")) == ("Friday", "40")
    assert "on average" in part(page, "verdict")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("70-79\tevens\n80+\t3", "Line 2: 3 could be '3 to 1' or '3 for 1'"),
        ("70-80\tevens\n80+\t3:1", "Lines 1 and 2: '70-80' and '80+' both cover 80"),
        (
            "\n".join(f"{total}\tpush" for total in range(500, 1000)),
            "A pay table may have at most 500",
        ),
    ],
    ids=["bare number", "overlap", "too many"],
)
def test_a_refused_paste_names_its_cause_and_changes_nothing(banker, cells, cause):
    page = priced(banker, pasted=cells, pasted_into="pays-4-totals")
    assert part(page, "paste-help").startswith(f"Nothing was pasted. {cause}")
    assert bands(page) == BANDS


def test_cells_pasted_with_no_script_are_pointed_to_the_import(banker):
    page = priced(banker, **{"pays-0-totals": "70-79\tevens 80+\t3 to 1"})
    assert "Import a file or pasted cells" in page.error_beside("pays-0-totals")


@pytest.mark.parametrize(
    ("kind", "field", "typed", "label", "begins"),
    [
        ("pay-table", "bonus_hooligan", "25", "Bonus for H", "'25' is not a percentage"),
        ("pay-table", "fee_min", "500", "Smallest fee", "The smallest fee (500)"),
        ("pot", "pot_rake", "100%", "Rake", "The rake must"),
        ("beat-the-bank", "bank_odds", "lose", "A win pays", "A win must"),
    ],
)
def test_a_slip_is_told_in_the_forms_own_words(banker, kind, field, typed, label, begins):
    page = priced(banker, kind=kind, **{field: typed})
    assert page.error_beside(field).startswith(begins)
    assert part(page, "verdict") == f"No price yet: mend “{label}”."


def test_a_table_with_no_bands_is_asked_for_one(banker):
    blank = {f"pays-{row}-{cell}": "" for row in range(4) for cell in ("totals", "pays")}
    assert (
        part(priced(banker, **blank), "pays-help") == "Add at least one band, like 75-84 at evens."
    )


@pytest.mark.parametrize(("typed", "shared"), [("90-99", 90), ("85-94", 85)])
def test_both_of_two_overlapping_bands_are_marked(banker, typed, shared):
    page = priced(banker, **{"pays-2-totals": typed})
    marked = page.document.all("input", **{"aria-invalid": "true"})
    assert [field["name"] for field in marked] == ["pays-1-totals", "pays-2-totals"]
    assert page.error_beside("pays-1-totals") == f"Overlaps at {shared}."
    assert banker.press("Publish").status == 422


def test_a_slip_in_another_kinds_hidden_field_stops_nothing(banker):
    priced(banker, kind="pot", bank_head_start="x", **{"pays-0-pays": "3"})
    assert "The odds are published" in banker.press("Publish").notices


def test_enter_proposes_odds_with_no_script(banker):
    first = banker.get(LAB).document.one(id="lab").all("button")[0]
    assert "You keep 10." in part(banker.press(first.text, **{"ask-edge": "10"}), "proposals")


def test_a_night_is_told_as_gains_and_losses_and_stops_when_dry(banker):
    assert "the house's average result is a gain of 95." in part(banker.get(LAB), "night")
    ruinous = {"pays-4-totals": "under 30", "pays-4-pays": "20 to 1", "ask-bankroll": "5000"}
    exact, simulated = part(priced(banker, **ruinous), "night").split("simulated")
    assert "a loss of 34,624, if the bankroll lasts" in exact
    assert "run dry after 20 games" in exact
    assert "between a loss of 4,9" in simulated
    assert "too small for even one game" in part(priced(banker, **{"ask-bankroll": "9"}), "night")


def test_publishing_offers_to_reprice_the_tables_on_the_old_odds(banker, club):
    club.table(SATURDAY, "Corner")
    club.table(SATURDAY, "Window")
    club.table(BEAT_THE_BANK, "Snug")
    banker.press("price", at=f"{LAB}?copy=1", fee_max="50")
    page = banker.press("Publish")
    assert "These tables keep their old odds" in page.text
    assert "Snug" not in page.text
    page = banker.press("Use the new odds at Window")
    assert page.notices == "Window has its new odds. It pays back 95.3% of fees."
    assert "This table keeps its old odds" in page.text
    page = banker.press("Use the new odds at Corner")
    assert (page.path, page.text.count("Saturday, version 4")) == ("/house", 2)


def test_losing_odds_do_not_go_live_without_a_reminder(banker, club):
    table, generous = club.table(), club.odds(ALWAYS_TRIPLES)
    assert "These odds lose you money" in banker.get(f"/house/tables/new?odds={generous}").text
    page = banker.get(f"/house/tables/{table}/odds")
    assert "Generous, version 2: pays back 300.0% of fees, so the house loses" in page.text
    assert "Saturday, version 1: pays back 95.3% of fees" in page.text
    assert "the house loses" in banker.press("Change the table", odds=str(generous)).notices


def test_a_draft_with_odds_that_have_two_readings_opens_as_typed(banker):
    page = banker.get(priced(banker, **{"pays-3-pays": "2.500 to 1"}).path)
    assert bands(page) == [*BANDS[:3], ("105+", "2.500 to 1")]
    assert "Write 2500 or 2.5" in page.error_beside("pays-3-pays")


def test_a_pasted_column_fills_its_column(banker):
    page = priced(banker, pasted="Odds\r\n2 to 1\r\n500 chips\r\n4", pasted_into="pays-1-pays")
    assert bands(page) == [BANDS[0], ("85-94", "2 to 1"), ("95-104", "500 chips"), ("105+", "4")]
    assert "“Odds” was skipped" in part(page, "remarks")
    assert "4 for 1" in page.error_beside("pays-3-pays")


def unfolded(page):
    return [each["id"] for each in page.document.one(id="lab").all("details", open="")]


def test_the_rest_is_folded_away_until_it_is_used_or_wrong(banker):
    assert unfolded(banker.get(LAB)) == []
    assert unfolded(priced(banker, rules_extra_straights="1-3-4-5-6")) == ["fold-rules"]
    page = priced(banker, jackpot_start="50")
    assert unfolded(page) == ["fold-jackpot"]
    assert "which totals win" in page.error_beside("jackpot_total")


LOCAL = """
rules = {holding = false, fresh_dice_at_once = true, extra_straights = ["1-3-4-5-6", "1-2-3-4-6"]}
fee = {min = 10, max = 20}
"""


@pytest.mark.parametrize(
    "text",
    [
        presets()["snowball"].odds.to_toml(),
        LOCAL + 'kind = "pay-table"\nmax_prize = 300\npays = {"90+" = "200 chips"}',
        LOCAL + 'kind = "pay-table"\nbonus = {hooligan = "150%"}',
        LOCAL + 'kind = "beat-the-bank"\nbank = {odds = "evens", ties = "win"}\nbonus.five = "10%"',
        LOCAL + 'kind = "pot"\npot = {split = [100], wins = "lowest", added = 20}',
    ],
    ids=["jackpot", "chips", "bonus", "bank", "pot"],
)
def test_every_rule_and_prize_passes_through_the_lab_and_out_as_either_file(banker, text):
    page = banker.press("Read them", at=f"{LAB}/import", pasted=text)
    for label in ("Save as a file", "Save as CSV"):
        assert read_odds(banker.send(page.fill(label)).html) == read_odds(text)
    sheet = banker.send(page.fill("Save as CSV")).html
    pasted = priced(banker, pasted=sheet, pasted_into="pays-1-totals")
    assert read_odds(banker.send(pasted.fill("Save as a file")).html) == read_odds(text)
    assert banker.send(page.fill("Propose odds")).status == 200
    form = page.fill("Publish")
    banker.send(form._replace(values=form.values | {"accept_risk": "y"}))
    assert read_odds(banker.get("/odds/1.csv").html) == read_odds(text)
    assert banker.get("/odds/1").status == banker.get("/odds").status == 200


def test_a_jackpot_is_told_in_plain_words_at_both_ends(banker):
    page = banker.get(f"{LAB}?preset=snowball")
    assert "keep 3.0 at a fee of 10, and keep 9.5 at a fee of 20" in part(page, "verdict")
    for words in ("about one game in 170", "about 223 chips", "From 274 chips it favours"):
        assert words in part(page, "price")


def test_a_warning_names_the_end_that_is_out_of_range(banker):
    priced(banker, max_prize="100")
    page = banker.press("Publish")
    assert "mean at the largest fee of 100" in part(page, "risk")
    assert "at the largest fee of 100" in page.error_beside("accept_risk")
    assert "smallest" not in part(page, "risk")


def test_chips_added_to_a_pot_are_a_cost_of_the_night(banker):
    page = priced(banker, kind="pot", pot_added="30", max_prize="hidden")
    assert "a loss of 6,000" in part(page, "night")
