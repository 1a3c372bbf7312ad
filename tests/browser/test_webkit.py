"""An iPhone's engine, over plain http. There, Back shows a kept page in spite of `no-store`."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import WebKitGTK, WebKitGTKService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait

from bank.accounts import Role
from bank.cashier.settings import revise_settings
from tests.support.books import checked_journal
from tests.support.club import ALWAYS_TRIPLES, PASSWORD


class Phone:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address
        self._tapped_at = 0
        stale = [StaleElementReferenceException]
        self.until = WebDriverWait(driver, 30, 0.05, ignored_exceptions=stale).until

    def open(self, path):
        self.driver.get(self.address + path)

    def find(self, xpath):
        return self.until(lambda driver: driver.find_element(By.XPATH, xpath), f"No {xpath}")

    def type(self, name, text):
        field = self.find(f"//input[@name = '{name}']")
        field.clear()
        field.send_keys(text)

    def tap(self, xpath):
        """Once, when the button is ready for it, and then waits for the page to move on."""
        # A second tap on the same spot is ignored if it comes this soon.
        time.sleep(max(0, self._tapped_at + 0.5 - time.monotonic()))

        def click_if_ready(driver):
            button = driver.find_element(By.XPATH, xpath)
            if button.get_dom_attribute("aria-disabled") == "true":
                return None
            button.click()
            return button

        button = self.until(click_if_ready, f"No {xpath} is ready")
        self._tapped_at = time.monotonic()
        self.until(staleness_of(button), f"Nothing came of {xpath}")

    def press(self, label):
        self.tap(f"//button[starts-with(normalize-space(), '{label}')]")

    def sign_in(self, name):
        self.open("/sign-in")
        self.type("name", name)
        self.type("password", PASSWORD)
        self.press("Sign in")


@pytest.fixture(scope="module")
def webkit():
    driver_path, xvfb = shutil.which("WebKitWebDriver"), shutil.which("Xvfb")
    if not (driver_path and xvfb):
        pytest.skip("no WebKitWebDriver and Xvfb on the PATH, so WebKit was not tried")
    with subprocess.Popen([xvfb, "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            # Given a path, Selenium does not look for a driver to download.
            with WebKitGTK(service=WebKitGTKService(driver_path, env=environment)) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture
def phone(webkit, hall):
    yield Phone(webkit, hall[1].address)
    webkit.get("about:blank")


def test_a_whole_game(phone, hall):
    club, _ = hall
    club.table(ALWAYS_TRIPLES)
    ann = club.player("Ann")
    phone.sign_in("Ann")
    phone.press("Play here")
    phone.type("fee", "7")
    phone.press("Pay 7 and play")
    move = "//button[@name = 'move']"
    while phone.find(f"{move} | //*[@id = 'result']").tag_name == "button":
        phone.tap(move)
    assert club.balance(ann) == 114
    assert "114" in phone.find("//*[@id = 'balance']").text
    checked_journal(club.store)


def test_a_second_buy_in_after_back_is_booked_too(phone, hall):
    club, _ = hall
    ann = club.player("Ann", chips=0)
    club.person("Cass", Role.CASHIER)
    club.do(revise_settings, {"chips": "sold"}, club.banker, club.now)
    phone.sign_in("Cass")
    phone.open(f"/desk/players/{ann.id}")
    phone.type("amount", "50")
    phone.press("Buy in")
    assert club.balance(ann) == 50
    phone.driver.back()
    # The page that WebKit kept says that she holds none.
    phone.find("//main[contains(., 'Holds 50 chips')]")
    phone.type("amount", "50")
    phone.press("Buy in")
    assert "50 chips added" in phone.find("//*[@id = 'notices']").text
    assert club.balance(ann) == 100


def test_back_after_signing_out_gives_the_sign_in_page(phone, hall):
    club, _ = hall
    club.player("Ann")
    phone.sign_in("Ann")
    phone.open("/statement")
    phone.find("//summary[. = 'Menu']").click()
    phone.press("Sign out")
    phone.driver.back()
    phone.find("//h1[. = 'Sign in']")
    assert "Ann" not in phone.driver.page_source


def test_the_checker_reads_a_journal_a_receipt_and_a_record(phone):
    released = Path(__file__).parents[1] / "released/1.0.0"
    paths = [str(released / name) for name in ("receipt.json", "journal.jsonl", "record.json")]
    phone.open("/check.html")
    phone.find("//input[@type = 'file']").send_keys("\n".join(paths))
    verdict = phone.find("//*[@data-verdict]")
    assert verdict.get_dom_attribute("data-verdict") == "sound", verdict.text
    assert "It bears out your receipt. It bears out your record." in verdict.text
