"""In a made-up long language, no page of a guest's or a cashier's has English or overflows.

It is written in Greek letters and filed as Greek, so any Latin word was left untranslated.
"""

import re
import string
from collections import Counter, deque
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from sqlalchemy import text

from bank.accounts import Person
from bank.accounts.people import account_named
from bank.cashier.joining import join
from bank.cashier.settings import revise_settings
from bank.tables.publishing import versions
from bank.web import languages
from tests.browser.clumsy import scenes
from tests.browser.clumsy.survey import route_of
from tests.browser.clumsy.watching import WatchedBank
from tests.support.catalogues import extracted, save, texts
from tests.support.club import START

GREEK = str.maketrans(string.ascii_letters, "αβψδεφγηιξκλμνοπθρστυωςχυζΑΒΨΔΕΦΓΗΙΞΚΛΜΝΟΠΘΡΣΤΥΩΣΧΥΖ")
NOT_WORDS = re.compile(r"(%\(\w+\)s|<[^>]+>|&\w+;)")
MOST_OF_A_ROUTE = {"games.show": 12, "practice.show": 2, "scoring.sheets": 5, "scoring.score": 2}
# These are the same for everyone, so only the busy night's guests read them.
SHARED = ("practice.", "lobby.rules", "replay.", "odds.", "receipts.", "account.change_password")
# The rest of these pages is the banker's own.
PRINTED = ("/poster", "/odds/1/wall", "/desk/score-sheets")
IN_ENGLISH = ("tokens.", "reference.", "replay.checker")

SAID = """(within) => {
    const isOurs = (element) => element.closest("[lang]").lang === "el"
        && !element.closest("script, noscript, style, code, [translate=no]");
    const root = document.querySelector(within), said = within === "html" ? [document.title] : [];
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        if (isOurs(texts.currentNode.parentElement)) said.push(texts.currentNode.data);
    }
    for (const name of ["aria-label", "title", "alt", "placeholder"]) {
        const labelled = [...root.querySelectorAll(`[${name}]`)].filter(isOurs);
        said.push(...labelled.map((each) => each.getAttribute(name)));
    }
    return said;
}"""
OVERFLOWING = """() => {
    for (const fold of document.querySelectorAll("main details")) fold.open = true;
    const spilt = [...document.querySelectorAll("button, .button, label, h1, h2, summary")]
        .filter((each) => each.clientWidth > 1 && each.scrollWidth > each.clientWidth + 1)
        .filter((each) => !each.matches(".unseen"))
        .filter((each) => getComputedStyle(each).textOverflow !== "ellipsis")
        .map((each) => `${each.tagName}.${each.className}`);
    return document.documentElement.scrollWidth > innerWidth ? ["the page", ...spilt] : spilt;
}"""
LINKS = """() => [...document.querySelectorAll("a[href^='/']")].map((a) => a.pathname + a.search)"""
BUTTONS = """() => [...document.querySelectorAll("form[method=post] button:not([type=button])")]
    .map((each) => [each.formAction === location.href ? each.form.getAttribute("action")
        ?? location.pathname : each.formAction, each.name])"""
# Not a click, which the page would hold back for half a second.
SEND = """([place, answers]) => {
    const button = document.querySelectorAll("form[method=post] button:not([type=button])")[place];
    const form = button.form, { name, value } = button;
    for (const field of form.querySelectorAll("input:not([type=hidden], [type=radio])")) {
        field.value = answers ? answers[field.name] ?? field.value : "";
    }
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    HTMLFormElement.prototype.submit.call(form);
}"""


def lengthened(message):
    """A third longer, as German and French often are."""

    def longer(word):
        return (word[0] + word[0][-1] * (len(word[0]) // 3)).translate(GREEK)

    pieces = NOT_WORDS.split(message)
    pieces[::2] = (re.sub("[A-Za-z]+", longer, piece) for piece in pieces[::2])
    return "".join(pieces)


@pytest.fixture
def long_language(tmp_path, monkeypatch):
    """Adding it takes one file, as any language does."""
    catalogue = extracted()
    catalogue.locale = "el"
    for message in list(catalogue)[1:]:
        made_up = tuple(map(lengthened, texts(message.id)))
        message.string = made_up if message.pluralizable else made_up[0]
    save(catalogue, tmp_path / "el.po")
    monkeypatch.setattr(languages, "FOLDER", str(tmp_path))
    languages.language_names.cache_clear()
    yield
    languages.language_names.cache_clear()


def typed_by_people(store):
    columns = ("name FROM accounts", "name FROM tables", "name FROM seasons", "text FROM notes")
    with store.read() as session:
        typed = [each for column in columns for each in session.scalars(text(f"SELECT {column}"))]
        typed += [each.odds.name for each in versions(session)]
    typed += ["Hooligan Bank", *scenes.ANSWERS.values()]
    return sorted(filter(None, typed), key=len, reverse=True)


class Reader:
    def __init__(self, page, bank):
        self.page, self.bank, self.faults, self.routes = page, bank, {}, set()
        self._typed = re.compile("|".join(map(re.escape, typed_by_people(bank.store))))
        self._seen, self._visits, self._pressed = set(), Counter(), set()

    def open(self, who, address):
        if self.bank.sent:
            self.bank.put_back()
        cookie = {"name": self.bank.cookie_name, "value": self.bank.cookies[who]}
        self.page.context.add_cookies([cookie | {"url": self.bank.address}])
        self.page.goto(address)

    def look(self, within="html"):
        where = urlsplit(self.page.url).path
        assert self.page.locator(f"{within}[lang=el]").count(), f"{where} is in another language."
        for said in self.page.evaluate(SAID, within):
            if re.search(r"\b[A-Za-z]{2,}\b", re.sub(r"\S*/\S*", "", self._typed.sub("", said))):
                self.faults.setdefault(f"English: {' '.join(said.split())}", where)
        for element in self.page.evaluate(OVERFLOWING):
            self.faults.setdefault(f"Overflow: {element} in {re.sub('[0-9]+', 'N', where)}", where)

    def read_everything(self, who, entrance, unread):
        waiting, seen, visits = deque([entrance]), self._seen, self._visits
        while waiting:
            address = waiting.popleft()
            route = route_of(self.bank.app, address)
            is_enough = address != entrance and visits[route] >= MOST_OF_A_ROUTE.get(route, 1)
            is_enough |= address in seen
            if is_enough or route.startswith(unread) or not self._is_page(who, address):
                continue
            seen.add(address)
            visits[route] += 1
            self.routes.add(route)
            self.open(who, address)
            self.look()
            waiting += self.page.evaluate(LINKS)
            self._press_each_button(who, address)

    def _is_page(self, who, address):
        headers = self.bank.visitor(who).client.head(address, follow_redirects=True).headers
        return "html" in headers["Content-Type"] and "Content-Disposition" not in headers

    def _press_each_button(self, who, address):
        has_fields = self.page.locator("main input[type=text], main [type=password]").count()
        for place, (action, name) in enumerate(self.page.evaluate(BUTTONS)):
            route = route_of(self.bank.app, action, "POST")
            if (route, name) in self._pressed or route == "languages.choose":
                continue
            self._pressed.add((route, name))
            answers = scenes.ANSWERS | scenes.ANSWERS_BY_ROUTE.get(route, {})
            for typed in (answers, None) if has_fields else (answers,):
                self.open(who, address)
                with self.page.expect_navigation():
                    self.page.evaluate(SEND, [place, typed])
                self.look()


def test_a_script_takes_its_words_and_plurals_from_the_catalogue(device, hall):
    page = device(hall[1].address, locale="fr-FR")
    page.goto("/rules")
    said = page.evaluate("[0, 1500].map((n) => ngettext('%(num)s chip', '%(num)s chips', n))")
    assert said == ["0 jeton", "1\u202f500 jetons"]


@pytest.mark.parametrize(
    ("scene", "who", "must_reach"),
    [
        (scenes.busy_night, None, {"lobby.rules", "practice.show", "sign_in.sign_up"}),
        (scenes.busy_night, "Ann", {"games.show", "chips.limit", "replay.throws", "players.show"}),
        (scenes.busy_night, "Cass", {"desk.player", "scoring.sheets", "scoreboard.scoreboard"}),
        (scenes.closing_time, None, {"cards.use", "duty.open_the_desk"}),
        (scenes.closing_time, "Ann", {"seasons.current", "chips.purse"}),
        (scenes.tablet_table, None, {"tablet.claim"}),
    ],
)
def test_nothing_is_in_english_or_overflows(
    device, long_language, tmp_path, scene, who, must_reach
):
    def in_that_language(store):
        entrances = scene(store)
        with store.read() as session:
            banker = Person.of(account_named(session, "Banker"))
        store.write(lambda session: revise_settings(session, {"language": "el"}, banker, START))
        return [*entrances, (who, "/"), ("Banker", "/")]

    with closing(WatchedBank(in_that_language, tmp_path / "bank")) as bank:
        reader = Reader(device(bank.address, locale="el-GR"), bank)
        reader.page.add_init_script("localStorage.clear()")
        is_first = scene is scenes.busy_night and who != "Cass"
        for address in dict.fromkeys(at for name, at in bank.entrances if name == who):
            reader.read_everything(who, address, IN_ENGLISH + (() if is_first else SHARED))
        if who == "Cass":
            for address in PRINTED:
                reader.open("Banker", address)
                reader.look(".printed")
            bank.store.write(lambda session: join(session, "Fay", None, START))
            reader.page.goto("/members/cards")
            with reader.page.expect_navigation():
                reader.page.get_by_role("button", name="Make").first.click()
            reader.look(".printed")
    assert not reader.faults, "\n".join(f"{at}: {fault}" for fault, at in reader.faults.items())
    assert reader.routes >= must_reach
