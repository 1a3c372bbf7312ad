"""The manual's nginx configuration, with only its port, certificate and upstream changed."""

import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
from sqlalchemy import select

from bank.store.models import SignInAttempt
from tests.faults.playing import live_club, versions
from tests.faults.postgresql import free_port
from tests.faults.processes import Serving, connect, eventually
from tests.support.club import PASSWORD
from tests.support.visiting import Visitor

MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
# Another loopback address, so that a phone can be told from the proxy.
PHONE = "127.0.0.2"
FORGED = {"X-Forwarded-For": "127.0.0.9", "X-Forwarded-Proto": "https"}
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=bank "
    "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)

needs_nginx = pytest.mark.skipif(
    not (NGINX and shutil.which("openssl")), reason="nginx or openssl is not installed."
)


@contextmanager
def nginx(folder, upstream):
    (site,), port = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.S), free_port()
    for documented, here in (
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("/etc/ssl/bank", str(folder)),
        ("127.0.0.1:8000", f"127.0.0.1:{upstream}"),
    ):
        assert documented in site
        site = site.replace(documented, here)
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};\n" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log {folder}/access.log;\n{scratch}{site}}}"
    )
    with psutil.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(lambda: process.poll() is not None or process.net_connections())
            assert process.poll() is None
            yield f"https://127.0.0.1:{port}"
        finally:
            if process.poll() is None:
                process.terminate()


def addresses_seen(club):
    return club.read(lambda session: session.scalars(select(SignInAttempt.address)).all())


@needs_nginx
def test_the_manuals_configuration_serves_a_game_over_https(tmp_path, file_url):
    with (
        live_club(file_url) as club,
        Serving(tmp_path, file_url, "--proxy", "127.0.0.1") as server,
        nginx(tmp_path, server.port) as address,
    ):
        club.player(), club.table()
        trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        transport = httpx.HTTPTransport(verify=trust, local_address=PHONE)
        headers = FORGED | {"Referer": f"{address}/"}
        with connect(address, transport=transport, headers=headers) as client:
            ann = Visitor(client)
            cookie = ann.get("/sign-in").headers["Set-Cookie"]
            assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))
            ann.sign_in("Ann", "a wrong guess")
            assert addresses_seen(club) == [PHONE]

            form = ann.page.fill("Sign in", name="Ann", password=PASSWORD)
            elsewhere = {"Referer": "https://elsewhere.example/"}
            assert client.post(form.action, data=form.values, headers=elsewhere).status_code == 400
            tokenless = form.values | {"csrf_token": ""}
            assert client.post(form.action, data=tokenless).status_code == 400
            assert not ann.is_signed_in
            assert ann.send(form).path == "/lobby"

            with versions(client, "room") as announced:
                before = next(announced)
                ann.pay()
                assert next(announced) != before
            assert ann.play_to_the_end()[-1].document.all(id="result")
            too_long = client.post("/sign-in", data={"name": "x" * 300_000})
            assert too_long.status_code == 413 and "256 KB" in too_long.text
    access_log = tmp_path / "access.log"
    assert not access_log.exists() or not access_log.read_text()


@pytest.mark.parametrize("options", [(), ("--proxy", PHONE)])
def test_forwarded_headers_are_believed_only_from_the_proxy(tmp_path, file_url, options):
    with live_club(file_url) as club, Serving(tmp_path, file_url, *options) as server:
        stranger = Visitor(server.client(headers=FORGED))
        assert "Secure" not in stranger.get("/sign-in").headers["Set-Cookie"]
        stranger.sign_in("Banker", "a wrong guess")
        assert addresses_seen(club) == ["127.0.0.1"]
