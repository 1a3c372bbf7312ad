from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from bank.cashier.settings import revise_settings
from bank.nights.closing import set_last_games
from tests.games.company import play_a_frame
from tests.support.club import ALWAYS_TRIPLES

NOTE_SLIDES = """window.slid = []; const animate = Element.prototype.animate;
Element.prototype.animate = function (frames, timing) {
  if (frames.transform) slid.push(this.querySelector("th").textContent.trim());
  return animate.call(this, frames, timing);
}"""


@pytest.mark.parametrize(("motion", "slid"), [("no-preference", {"Ann", "Bob"}), ("reduce", set())])
def test_rows_slide_to_their_new_places_unless_motion_is_unwanted(device, hall, motion, slid):
    club, server = hall
    table = club.table()
    games = [club.enter(table, club.player(name)) for name in ("Ann", "Bob")]
    page = device(server.address, {"width": 1024, "height": 768}, reduced_motion=motion)
    page.add_init_script(NOTE_SLIDES)
    page.goto("/board")
    names = page.locator("#sheets tbody th")
    expect(names).to_have_text(["Ann", "Bob"])
    while not club.play_of(games[1]).sheet.total:
        play_a_frame(club, games[1])
    expect(names).to_have_text(["Bob", "Ann"])
    expect(page.locator("#featured .die").first).to_be_visible()
    assert set(page.evaluate("slid")) == slid


def test_a_cheer_leaves_the_countdown_in_sight(device, hall):
    club, server = hall
    page = device(server.address, {"width": 1024, "height": 768})
    club.do(set_last_games, timedelta(hours=1), club.banker, club.now)
    table, ann = club.table(ALWAYS_TRIPLES.replace("3 for", "30 for")), club.player()
    club.now = datetime.now(UTC)
    club.play(table, ann)
    # A cheer swells into place, and it is its full size that matters.
    page.emulate_media(reduced_motion="reduce")
    page.goto("/board")
    cheer, countdown = (page.locator(each).bounding_box() for each in ("#big-win p", "#countdown"))
    assert cheer["x"] + cheer["width"] <= countdown["x"]


def test_an_open_scoreboard_changes_language_whole(device, hall):
    club, server = hall
    page = device(server.address, {"width": 1024, "height": 768})
    page.goto("/board")
    club.do(revise_settings, {"language": "es"}, club.banker, club.now)
    expect(page.locator("html")).to_have_attribute("lang", "es")
    expect(page.locator("body")).not_to_contain_text("Scan to play")
