"""Finding one of each kind of control, by following every link and pressing every button once."""

import re
from collections import Counter, deque
from dataclasses import dataclass, replace
from urllib.parse import parse_qs, urljoin, urlsplit

from tests.browser.clumsy.scenes import ANSWERS, ANSWERS_BY_ROUTE
from tests.support.markup import Element, values_of
from tests.support.visiting import Filled

MOST_PRESSES_ON_THE_WAY = 2
MOST_REFUSALS_OF_A_KIND = 8
# To pages of one route that show no new control, as most of the journal's entries do.
MOST_VAIN_VISITS = 20


@dataclass(frozen=True)
class Control:
    """A button that sends a form, or a link that looks like a button."""

    is_link: bool
    target: str
    route: str
    label: str
    name: str | None
    is_in_menu: bool
    form: Element | None = None
    button: Element | None = None

    @property
    def kind(self):
        """Alike for every row of a list."""
        first_word = re.match(r"[^\W\d]*", self.label)[0]
        return self.is_link, self.route, self.name, first_word

    def answers(self):
        return ANSWERS | ANSWERS_BY_ROUTE.get(self.route, {})

    def filled(self):
        shown = {field["name"] for field in self.form.all() if field["type"] != "hidden"}
        typed = {name: text for name, text in self.answers().items() if name in shown}
        return Filled(self.target, values_of(self.form, self.button) | typed)


@dataclass(frozen=True)
class Errand:
    """Someone opens an address and presses some controls, of which the last is on trial."""

    bank: object
    who: str | None
    address: str
    controls: tuple = ()
    has_effect: bool = False

    @property
    def control(self):
        return self.controls[-1]

    def __str__(self):
        labels = ", then ".join(repr(control.label) for control in self.controls)
        return f"{self.who or 'Someone signed out'} at {self.address}, {labels}"


def route_of(app, address, method="GET"):
    return app.url_map.bind("localhost").match(urlsplit(address).path, method)[0]


def controls_in(app, address, document):
    """Each with its place among the links and buttons that a browser shows."""
    elements = document.all()

    def owners(tag):
        return {id(inner): each for each in elements if each.tag == tag for inner in each.all()}

    forms, menus, unshown = owners("form"), owners("nav"), owners("noscript")
    tappable = [
        each for each in elements if each.tag in ("a", "button") and id(each) not in unshown
    ]
    for place, each in enumerate(tappable):
        form, is_in_menu = forms.get(id(each)), id(each) in menus
        if {"hidden", "disabled"} & each.attributes.keys() or each["tabindex"] == "-1":
            continue
        if each.tag == "a":
            if "button" in (each["class"] or "") and _is_page(target := each["href"]):
                label = each["aria-label"] or each.text
                yield Control(True, target, route_of(app, target), label, None, is_in_menu), place
        elif form and form["method"] == "post" and each["type"] != "button":
            target = urljoin(address, each["formaction"] or form["action"] or "")
            route = route_of(app, target, "POST")
            control = Control(False, target, route, each.text, each["name"], is_in_menu, form, each)
            yield control, place


def _is_page(address):
    return address.startswith("/") and "." not in urlsplit(address).path


def survey(banks):
    """One errand for each kind of link, and of button on each page, by whoever meets it first."""
    surveyor = _Surveyor()
    for bank in banks:
        for who, address in bank.entrances:
            surveyor.follow_links(Errand(bank, who, address))
    # These come last, so that no errand goes a longer way round than it must.
    while surveyor.behind_buttons:
        surveyor.look_at(*surveyor.behind_buttons.popleft())
    # A link can do harm only if a second tap finds a form behind it.
    links = [each for each in surveyor.links.values() if each.control.route in surveyor.with_forms]
    return [*surveyor.buttons.values(), *links]


class _Surveyor:
    def __init__(self):
        self.buttons, self.links, self.with_forms = {}, {}, set()
        self.behind_buttons = deque()
        self._accepted, self._refusals = set(), Counter()

    def follow_links(self, entrance):
        waiting, visited, in_vain = deque([entrance.address]), set(), Counter()
        while waiting:
            address = waiting.popleft()
            parts = urlsplit(address)
            sort_of_page = parts.path, frozenset(parse_qs(parts.query))
            route = route_of(entrance.bank.app, address)
            if sort_of_page in visited or in_vain[route] >= MOST_VAIN_VISITS:
                continue
            visited.add(sort_of_page)
            errand = replace(entrance, address=address)
            page = _walk(errand)
            if _is_html(page):
                addresses = [link["href"].partition("#")[0] for link in page.document.all("a")]
                waiting += filter(_is_page, addresses)
                known = len(self.buttons) + len(self.links)
                self.look_at(errand, page)
                in_vain[route] += known == len(self.buttons) + len(self.links)

    def look_at(self, errand, page):
        app = errand.bank.app
        here = None if errand.controls else route_of(app, page.path)
        for control, _ in controls_in(app, page.path, page.document):
            kind = None if control.is_in_menu else here, control.kind
            further = replace(errand, controls=(*errand.controls, control))
            if control.is_link:
                if here:
                    self.links.setdefault(control.kind, further)
                continue
            if here and not control.is_in_menu:
                self.with_forms |= {here, route_of(app, errand.address)}
            # Another row of a list may be accepted where one was refused.
            if kind not in self._accepted and self._refusals[kind] < MOST_REFUSALS_OF_A_KIND:
                self._press(further, kind)

    def _press(self, errand, kind):
        landed, bank = _walk(errand), errand.bank
        has_effect = bool(bank.sent[-1].changed)
        if landed.status >= 400 or (_is_html(landed) and _is_refusal(landed)):
            self._refusals[kind] += 1
        else:
            self._accepted |= {kind, (None, errand.control.kind)}
            self.buttons[kind] = replace(errand, has_effect=has_effect)
        if not _is_html(landed) or len(errand.controls) > MOST_PRESSES_ON_THE_WAY:
            return
        # Behind this are the same controls under other names.
        if errand.control.route == "languages.choose":
            return
        # The lab's address names a new draft on each visit.
        has_stayed = urlsplit(landed.path).path == urlsplit(errand.control.target).path
        # So does a list's preview, which is gone once the bank is put back.
        has_stayed |= "list" in parse_qs(urlsplit(landed.path).query)
        if has_stayed or any(sent.changed for sent in bank.sent):
            self.behind_buttons.append((errand, landed))
        else:
            self.behind_buttons.append((Errand(bank, errand.who, landed.path), landed))


def _is_html(page):
    is_saved = "attachment" in page.headers.get("Content-Disposition", "")
    return "text/html" in page.headers.get("Content-Type", "") and not is_saved


def _is_refusal(page):
    return any("refused" in each["class"] for each in page.document.one(id="notices").all("p"))


def _walk(errand):
    bank = errand.bank
    if bank.sent:
        bank.put_back()
    visitor = bank.visitor(errand.who)
    page = visitor.get(errand.address)
    for wanted in errand.controls:
        control, _ = find(bank.app, page.path, page.document, wanted)
        page = visitor.send(control.filled())
    return page


def find(app, address, document, wanted):
    """The control as this page draws it and its place, or None if it is no longer offered."""
    for control, place in controls_in(app, address, document):
        is_same = urlsplit(control.target).path == urlsplit(wanted.target).path
        if is_same and control.kind == wanted.kind:
            return control, place
    return None
