"""Whatever is tapped twice, resent, or sent again after Back has one intended effect at most.
Whatever someone else does meanwhile, a press books what was agreed, or nothing."""

from contextlib import ExitStack, closing
from functools import cache

import pytest

from tests.browser.clumsy.finger import Finger
from tests.browser.clumsy.rivals import ContestedNight
from tests.browser.clumsy.scenes import SCENES
from tests.browser.clumsy.survey import Errand, survey
from tests.browser.clumsy.watching import WatchedBank

SHARES = 6
GAPS = (0.15, 0.25, 0.35)
TRIES_ON_A_BUSY_MACHINE = 6

NEVER_OFFERED = {
    "computer.choose_network": "Only `serve --lan` has it, and choosing twice is choosing once.",
    "computer.stop": "Only `serve` has it, and a bank can stop only once.",
    "sign_in.demo_sign_in": "Only a demonstration has it, and that keeps no real books.",
    "cards.allow_stopped": "Only a restore stops cards, and allowing twice is allowing once.",
    "restoring.replace_books": "A game is always running, and a restore signs everyone out.",
    "restoring.restore_backup": "No backup is staged. Once one is restored, the page is gone.",
}
STORE_NOTHING = {
    "backups.back_up_now": "It only copies the books.",
    "lab.bring_in": "It only fills in a draft, which can be undone.",
    "languages.choose": "The choice is kept by the browser.",
    "practice.move": "A practice game lives in its address.",
    "member_import.bring_in": "It only shows who would be added.",
}


@pytest.fixture(scope="module")
def errands(tmp_path_factory):
    with ExitStack() as stack:
        banks = [WatchedBank(scene, tmp_path_factory.mktemp("clumsy")) for scene in SCENES]
        yield survey([stack.enter_context(closing(bank)) for bank in banks])


def test_the_clumsy_user_reaches_every_form(errands):
    """A new page may need something staged, or an answer for a field, in clumsy/scenes.py."""
    rules = errands[0].bank.app.url_map.iter_rules()
    posts = {rule.endpoint for rule in rules if "POST" in rule.methods}
    posts = {name for name in posts if not name.startswith("api.")}
    pressed = [errand for errand in errands if not errand.control.is_link]
    offered = {errand.control.route for errand in pressed}
    worked = {errand.control.route for errand in pressed if errand.has_effect}
    assert posts - offered == NEVER_OFFERED.keys()
    assert offered - worked == STORE_NOTHING.keys()
    assert {errand.who for errand in pressed} == {None, "Ann", "Cass", "Audrey", "Banker"}


@pytest.mark.parametrize("share", range(SHARES))
def test_each_control_has_one_effect_however_clumsily_it_is_used(device, errands, share):
    @cache
    def finger_at(bank):
        return Finger(device(bank.address, has_touch=True, is_mobile=True), bank)

    faults = []
    for number, errand in list(enumerate(errands))[share::SHARES]:
        trial = faults_of(finger_at(errand.bank), errand, GAPS[number % len(GAPS)])
        try:
            faults += [f"{errand}: {fault}" for fault in trial]
        except Exception as error:
            error.add_note("\n".join([f"While trying: {errand}", *faults]))
            raise
    assert not faults, "\n".join(faults)


def test_a_press_books_what_was_agreed_or_nothing_whatever_others_do(device, tmp_path):
    night = ContestedNight()
    with closing(WatchedBank(night, tmp_path)) as bank:
        finger = Finger(device(bank.address, has_touch=True, is_mobile=True), bank)
        faults = [f"{race.name}: {each}" for race in night.races for each in run(finger, race)]
    assert not faults, "\n".join(faults)


def run(finger, race):
    """Three times: undisturbed, from a page that heard no news, and from one that caught up."""
    page, bank = finger.page, finger.bank
    button = page.get_by_role("button", name=race.button).first

    def draw():
        finger.begin(Errand(bank, race.who, race.address))
        for name, text in race.typed.items():
            # A fee that is already set has no box.
            if (box := page.locator(f"[name={name}]")).is_visible():
                box.fill(text)

    def booked_by(press):
        before = bank.bookings()
        press()
        return sorted((bank.bookings() - before).elements())

    def press():
        button.click()
        finger.settle(forms_sent=1)

    draw()
    agreed = booked_by(press)
    assert agreed, f"{race.name}: undisturbed, the press books nothing."
    allowed = [[]] if race.is_spoiled else [[], agreed]

    unrefreshed = bank.sent[0]
    bank.put_back()
    race.rival()
    race.then()
    if (booked := booked_by(lambda: finger.resend(unrefreshed))) not in allowed:
        yield f"from the page as it was drawn, it booked {booked}"

    draw()
    for act in (race.rival, race.then):
        act()
        finger.await_news()
    for name, text in race.typed.items():
        if (shown := page.locator(f"[name={name}]").input_value()) != text:
            yield f"a refresh changed the {name} from {text} to {shown}"
    if button.is_visible() and (booked := booked_by(press)) not in allowed:
        yield f"once the page was refreshed, it booked {booked}"


def faults_of(finger, errand, gap):
    control, bank = errand.control, errand.bank
    if errand.who is None and errand.has_effect:
        # The bank knows a repeat by its sender, and these forms have none yet.
        yield from tap_twice(finger, errand, gap, is_slow_network=True)
        if finger.page.locator("[aria-invalid], .refused:visible, #problem").count():
            yield "tapped twice on a slow network, it ends in a refusal"
    yield from tap_twice(finger, errand, gap)
    if not errand.has_effect:
        return

    first = bank.sent[0]
    yield from faults_of_repeat(finger.resend(first), "resent")
    if finger.go_back() and (spot := finger.aim(control)):
        before = len(bank.sent)
        finger.press(spot)
        again = bank.sent[before:]
        if again[0].body == first.body:
            yield from faults_of_repeat(again[0], "sent again after Back")
        elif len(effects(again)) > 1:
            yield f"sent afresh after Back, it did {effects(again)}"


def tap_twice(finger, errand, gap, is_slow_network=False):
    control, bank = errand.control, errand.bank
    for _ in range(TRIES_ON_A_BUSY_MACHINE):
        finger.begin(errand)
        spot = finger.aim(control)
        if not spot:
            # Scripts hide a button whose work they do themselves.
            assert not errand.has_effect, "The control is not on the page."
            return
        bank.seconds_to_answer = 1 if is_slow_network else 0
        was_in_time = finger.tap_twice(spot, gap)
        finger.settle(forms_sent=0 if control.is_link else 1)
        if len(effects(bank.sent)) == errand.has_effect:
            return
        if was_in_time:
            break
    lateness = "" if was_in_time else ", though the second tap was late every time"
    yield f"tapped twice {gap} s apart, it did {effects(bank.sent) or 'nothing'}{lateness}"


def faults_of_repeat(sent, how):
    if sent.changed:
        yield f"{how}, it did {effects([sent])}"
    elif sent.successes:
        yield f"{how}, it did nothing but said {sent.successes}"


def effects(forms):
    return [f"{sent.path} ({', '.join(sent.changed)})" for sent in forms if sent.changed]
