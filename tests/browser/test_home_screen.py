import json
import struct

from bank.store.settings import change_settings

NAME = 'Léa\'s "Dice" <Club>'


def test_the_browser_finds_the_clubs_name_and_icons(hall, device):
    club, server = hall
    club.do(change_settings, name=NAME)
    page = device(server.address)
    page.goto("/sign-in")
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    manifest = json.loads(found["data"])
    assert (found["errors"], manifest["name"], manifest["display"]) == ([], NAME, "browser")

    icons = {icon["sizes"]: icon["src"] for icon in manifest["icons"]}
    icons["180x180"] = page.locator("[rel=apple-touch-icon]").get_attribute("href")
    assert icons.keys() == {"180x180", "192x192", "512x512"}
    for sizes, address in icons.items():
        image = page.request.get(address)
        assert image.headers["content-type"] == "image/png"
        assert "{}x{}".format(*struct.unpack(">II", image.body()[16:24])) == sizes
