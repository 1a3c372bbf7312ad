"""Every page passes axe, light on a laptop and dark on the smallest phone, and fits that phone."""

from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe

from bank.store.engine import sqlite_url
from bank.web import create_app
from bank.web.context import service
from tests.browser.tour import first_night, full_night
from tests.support.browsing import DESKTOP, SMALL_PHONE
from tests.support.server import Server

NOT_PAGES = {
    "account.receipt",
    "audit.export",
    "audit.takings_sheet",
    "backups.download",
    "sign_in.health",
    "games.paying",
    "games.return_at",
    "home_screen.manifest",
    "languages.for_scripts",
    "live.events",
    "live.news",
    "live.version",
    "odds.as_csv",
    "odds.as_file",
    "receipts.code",
    "receipts.of_game",
    "receipts.renewal",
    "reference.openapi",
    "reference.swagger_file",
    "replay.receipt",
    "replay.record",
    "seasons.current",
    "seasons.export",
    "settling_up.draw_up",
    "static",
}
RUN_AXE = """async (options) => {
    const { violations } = await axe.run({ resultTypes: ["violations"], ...options });
    return violations.map(({ id, nodes }) => `${id} at ${nodes[0].target}`);
}"""
EVERY_RULE = {}
# The markup is the same in the dark on a phone, so only these can give another answer.
RULES_OF_LOOKS = {
    "runOnly": ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
}
LOOKS = (("light", DESKTOP, EVERY_RULE), ("dark", SMALL_PHONE, RULES_OF_LOOKS))


def faults_of(page, axe):
    faults = []
    # The pages' policy refuses a script element, but not the browser's own console.
    page.evaluate(axe.axe_script)
    for scheme, viewport, rules in LOOKS:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(viewport)
        faults += [f"{scheme}: {fault}" for fault in page.evaluate(RUN_AXE, rules)]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append("wider than the phone")
    return [f"{page.url}: {fault}" for fault in faults]


def test_every_page_is_accessible_and_fits_a_small_phone(device, hall, tmp_path):
    club, server = hall
    axe, faults, visited = Axe(), [], set()
    with Server(sqlite_url(tmp_path / "new")) as new:
        for tour in (first_night(device, new), full_night(device, club, server, tmp_path)):
            for page, address in tour:
                faults += faults_of(page, axe)
                visited.add(urlsplit(address).path)
    assert not faults, "\n".join(faults)

    app = create_app(tmp_path / "routes", url=sqlite_url(tmp_path / "routes"))
    service(app).store.engine.dispose()
    routes = app.url_map.bind("localhost")
    seen = {routes.match(path)[0] for path in visited if routes.test(path)}
    gettable = {rule.endpoint for rule in app.url_map.iter_rules() if "GET" in rule.methods}
    assert {name for name in gettable - seen if not name.startswith("api.")} == NOT_PAGES
