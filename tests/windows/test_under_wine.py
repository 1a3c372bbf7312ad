"""The working tree on Windows' Python, in the Wine that `.ci/wine FOLDER` sets up."""

import os
import re
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from bank.backups.files import DRAFT_PREFIX
from tests.faults.playing import versions
from tests.faults.processes import connect, eventually
from tests.support.club import PASSWORD
from tests.support.visiting import Visitor
from tests.support.workbooks import xlsx

ROOT = Path(__file__).parents[2]
WINE = os.environ.get("HOOLIGAN_TEST_WINE", "")

pytestmark = pytest.mark.skipif(
    not WINE, reason="Run `.ci/wine FOLDER`, and set HOOLIGAN_TEST_WINE to that folder."
)


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Laptop:
    """With a profile of its own, where the bank keeps its books by default."""

    def __init__(self, folder):
        folder.mkdir()
        self.closed = folder / "closed"
        self.environment = os.environ | {
            "PYTHONPATH": on_windows(ROOT),
            "WIN_PD_OVERRIDE_LOCAL_APPDATA": on_windows(folder),
        }

    @contextmanager
    def python(self, *arguments):
        """Gives the process and its lines so far. Wine's Python cannot start on a plain file."""
        with subprocess.Popen(
            [Path(WINE, "run"), "wine", "python", "-u", *arguments],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process:
            lines = []
            threading.Thread(target=lambda: [*map(lines.append, process.stdout)]).start()
            try:
                yield process, lines
            finally:
                process.kill()
                print(*lines, sep="")

    @contextmanager
    def serving(self):
        """Gives a way to open a browser, and the set-up link. Then the window is closed."""
        console = on_windows(Path(__file__).with_name("console.py"))
        for_the_room = ("--lan", "--host", "127.0.0.1", "--port", "0")
        command = (console, on_windows(self.closed), "serve", *for_the_room)
        with self.python(*command) as (process, lines), ExitStack() as clients:

            def printed():
                assert process.poll() is None, "The server did not start."
                return re.search(r"(http://\S+)(/set-up/\S+)", "".join(lines))

            address, link = eventually(printed, 300).groups()
            yield lambda: Visitor(clients.enter_context(connect(address, timeout=120))), link
            self.closed.touch()
            process.wait(60)
        self.output = "".join(lines)
        assert "Traceback" not in self.output


@contextmanager
def plugged_in(stick, letter):
    drive = Path(WINE, "prefix", "dosdevices", letter)
    drive.unlink(missing_ok=True)
    drive.symlink_to(stick)
    try:
        yield
    finally:
        drive.unlink()


def link_named(page, words):
    return next(each["href"] for each in page.document.all("a") if each.text.startswith(words))


def balance(visitor):
    return visitor.get("/lobby").document.one(id="balance").text


def import_members(banker, rows):
    form = banker.get("/members/import").fill("Preview")
    form.values.pop("file", None)
    sent = banker.client.post(
        form.action, data=form.values, files={"file": ("Members.xlsx", xlsx({"Members": rows}))}
    )
    banker._arrive(form.action, sent, follow=True)
    return banker.press("Add them")


def test_from_set_up_to_a_restore_on_a_new_laptop(tmp_path):
    (stick := tmp_path / "stick").mkdir()
    laptop = Laptop(tmp_path / "Zoë's laptop")
    with plugged_in(stick, "e:"), laptop.serving() as (browser, link):
        banker, player = browser(), browser()
        answers = {"title": "The Crown", "name": "Bea", "password": PASSWORD, "crowd": "20"}
        banker.press("Open the bank", at=link, **answers)
        assert "Turn off sleep" not in banker.get("/house").document.one(id="readiness").text
        assert "E:\\" in banker.get("/house/backups").text
        banker.press("Use this folder", folder="E:\\")

        player.press("Sign up", at="/sign-up", name="Zoë", password=PASSWORD)
        with versions(browser().client, "room") as announced:
            before = next(announced)
            player.pay()
            assert next(announced) != before
        assert "Total" in player.play_to_the_end()[-1].document.one("h1").text
        chips = balance(player)

        # The window is closed at once, so only the last copy can hold them.
        added = import_members(banker, [["Name", "Chips"], ["Łukasz Wójcik", 70], ["Ann Lee", 30]])
        assert "Added 2 members" in added.notices

    assert "The scanner has let go of E:" in laptop.output
    assert list(tmp_path.rglob(f"{DRAFT_PREFIX}*")) == []

    spare = Laptop(tmp_path / "spare")
    with plugged_in(stick, "f:"), spare.serving() as (browser, link):
        banker, player = browser(), browser()
        offer = banker.get(f"{link}/restore")
        assert "The Crown" in offer.text and "F:\\" in offer.text
        assert "restored" in banker.press("Restore").notices
        banker.sign_in("Bea")
        assert "Łukasz Wójcik" in banker.get("/desk?find=Wójcik").text
        player.sign_in("Zoë")
        assert balance(player) == chips

    with spare.python("-m", "bank.cli", "audit") as (audit, lines):
        assert audit.wait(300) == 0
        eventually(lambda: "are sound" in "".join(lines))
