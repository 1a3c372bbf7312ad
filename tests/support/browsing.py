"""What people do in a browser."""

from tests.support.club import PASSWORD

PHONE = {"width": 360, "height": 640}
SMALL_PHONE = {"width": 320, "height": 568}
DESKTOP = {"width": 1280, "height": 800}


def press(page, name):
    button = page.get_by_role("button", name=name).first
    button.wait_for()
    # A page can be seen before its scripts have run, and no person is that quick.
    page.wait_for_load_state("domcontentloaded")
    button.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def sign_in(page, name, password=PASSWORD):
    page.goto("/sign-in")
    page.get_by_label("Name").fill(name)
    page.get_by_label("PIN or password").fill(password)
    press(page, "Sign in")
    page.wait_for_url(lambda url: "sign-in" not in url)
    return page


def choose_pin(page, pin="246810"):
    """Only where one is asked for."""
    if (box := page.locator("[name=password]")).is_visible():
        box.fill(pin)


def sign_up(page, name, pin="246810"):
    page.get_by_label("Your name").fill(name)
    choose_pin(page, pin)
    press(page, "Sign up")


def tap(page):
    """Makes one move, and waits for the page to show it."""
    step = page.locator("form.play:has(button) [name=step]").get_attribute("value")
    page.wait_for_load_state("domcontentloaded")
    form = page.locator(f"form.play:has(button):has([name=step][value='{step}'])")
    form.locator("button").first.click()
    form.wait_for(state="detached")


def play_to_the_end(page, after_each=lambda: None):
    while True:
        page.wait_for_selector("form.play button, #result")
        if page.locator("#result").count():
            return
        after_each()
        tap(page)


def scrolls(page):
    return page.evaluate(
        "document.documentElement.scrollHeight > innerHeight"
        " || document.documentElement.scrollWidth > innerWidth"
    )
