import shutil
import subprocess

import pytest

from tests.support.browsing import DESKTOP, press, sign_in


@pytest.mark.skipif(not shutil.which("zbarimg"), reason="no zbarimg, so no QR code was scanned")
def test_a_scanner_reads_the_wifi_password_as_it_was_typed(device, hall, tmp_path):
    club, server = hall
    banker = sign_in(device(server.address, DESKTOP), club.banker.name)
    for password in ("£5darts99", "crème brûlée", "пароль123", "plain-darts"):
        banker.goto("/poster")
        banker.get_by_label("Wi-Fi name").fill("Hall")
        banker.get_by_label("Wi-Fi password").fill(password)
        press(banker, "Save")
        banker.locator(".poster", has_text=password).wait_for()
        banker.get_by_alt_text("QR code for the Wi-Fi").screenshot(path=tmp_path / "wifi.png")
        scanned = subprocess.run(
            ["zbarimg", "--quiet", "--raw", tmp_path / "wifi.png"], capture_output=True, check=True
        )
        assert scanned.stdout.decode().strip() == f"WIFI:T:WPA;S:Hall;P:{password};;"
