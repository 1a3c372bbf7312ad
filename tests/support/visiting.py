"""Someone using the pages without JavaScript, through Flask's test client or an httpx client."""

from functools import cached_property
from typing import NamedTuple

from tests.support.club import PASSWORD
from tests.support.markup import parse, values_of


class Filled(NamedTuple):
    """A form that is ready to send, as often as one likes."""

    action: str
    values: dict


class Page:
    def __init__(self, path, response):
        self.path = path
        self.status = response.status_code
        self.headers = response.headers
        self.html = response.text

    @cached_property
    def document(self):
        return parse(self.html)

    @property
    def text(self):
        return self.document.one("main").text

    @property
    def notices(self):
        return self.document.one(id="notices").text

    def error_beside(self, name):
        help_text = self.document.one(id=self.document.one("input", name=name)["aria-describedby"])
        return " ".join(error.text for error in help_text.all(role="alert"))

    def typed_in(self, name):
        return self.document.one("input", name=name)["value"]

    def fill(self, label, /, **typed):
        """The form of the first button whose words, or whose value, start with `label`."""
        for form in self.document.all("form"):
            for button in form.all("button"):
                if button.text.startswith(label) or button["value"] == label:
                    missing = typed.keys() - {control["name"] for control in form.all()}
                    assert not missing, f"The form has no field {missing}"
                    return Filled(form["action"] or self.path, values_of(form, button) | typed)
        raise AssertionError(f"No button {label!r} at {self.path} ({self.status}): {self.text}")


class Visitor:
    def __init__(self, client):
        self.client = client
        self.page = None

    def get(self, path, follow=True):
        return self._arrive(path, self.client.get(path), follow)

    def send(self, form, follow=True):
        return self._arrive(form.action, self.client.post(form.action, data=form.values), follow)

    def press(self, label, /, at=None, **typed):
        """Submits a form of the page at `at`, or else of the page last seen."""
        return self.send((self.get(at) if at else self.page).fill(label, **typed))

    def post(self, path, follow=True, **values):
        """A request that no page offered, with a good CSRF token."""
        return self.send(Filled(path, {"csrf_token": self.csrf_token} | values), follow)

    @cached_property
    def csrf_token(self):
        return parse(self.client.get("/sign-in").text).all(name="csrf_token")[0]["value"]

    def sign_in(self, name, password=PASSWORD, at="/sign-in"):
        return self.press("Sign in", at=at, name=name, password=password)

    @property
    def is_signed_in(self):
        return self.client.get("/password").status_code == 200

    def pay(self, fee=10):
        """Enters a game at the lobby's first table."""
        self.press("Play here", at="/lobby")
        return self.press("Pay", fee=str(fee))

    def have_finished(self, game_path):
        return self.press("Yes, finish for me", at=f"{game_path}/finish")

    def next_move(self):
        """The first move that the page offers, or None when it offers none."""
        buttons = self.page.document.all("button", name="move")
        return self.page.fill(buttons[0]["value"]) if buttons else None

    def play_to_the_end(self):
        """Every page on the way, the result last."""
        pages = [self.page]
        while move := self.next_move():
            pages.append(self.send(move))
            assert not self.page.notices, self.page.notices
        return pages

    def _arrive(self, path, response, follow):
        if follow and response.status_code in (302, 303):
            location = response.headers["Location"]
            assert location.startswith("/") and location[1:2] not in ("/", "\\"), location
            return self.get(location)
        self.page = Page(path, response)
        return self.page
