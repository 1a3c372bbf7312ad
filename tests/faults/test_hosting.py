"""The manual's examples for a host, in the real programs, changed only to stay on this machine."""

import os
import re
import shlex
import shutil
import signal
import ssl
import subprocess
import sys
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
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or "nginx"
# Another loopback address, so that a phone can be told from the proxy.
PHONE = "127.0.0.2"
FORGED = {"X-Forwarded-For": "127.0.0.9", "X-Forwarded-Proto": "https"}
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=bank "
    "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"{missing} must be installed.")


def example(language, changes):
    (text,) = re.findall(rf"```{language}\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
    for documented, here in changes.items():
        assert documented in text
        text = text.replace(documented, here)
    return text


def nginx(folder, port, upstream):
    changes = {"listen 443": f"listen 127.0.0.1:{port}", "/etc/ssl/bank": str(folder)}
    site = example("nginx", changes | {"127.0.0.1:8000": upstream})
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};\n" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log {folder}/proxy.log;\n{scratch}{site}}}"
    )
    return [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]


def caddy(folder, port, upstream):
    changes = {
        # So that it asks nobody for a certificate, and opens no other port.
        "\tlog {": "admin off\nauto_https off\nocsp_stapling off\nskip_install_trust\nlog {",
        "bank.example {": f"https://127.0.0.1:{port} {{\nbind 127.0.0.1\n"
        "tls fullchain.pem privkey.pem",
        "127.0.0.1:8000": upstream,
    }
    (folder / "Caddyfile").write_text(example("caddyfile", changes))
    return ["caddy", "run", "--config", "Caddyfile"]


@contextmanager
def running(command, folder, log, **variables):
    """Until it listens. Its home is `folder`, and it has none of our other variables."""
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment = kept | {"HOME": str(folder)} | variables
    with (
        log.open("a") as file,
        psutil.Popen(command, cwd=folder, env=environment, stdout=file, stderr=file) as process,
    ):
        try:
            eventually(lambda: process.poll() is not None or process.net_connections("tcp"), 120)
            assert process.poll() is None, log.read_text()
            yield process
        finally:
            if process.poll() is None:
                process.terminate()


@contextmanager
def proxying(proxy, folder, upstream):
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    port = free_port()
    with running(proxy(folder, port, f"127.0.0.1:{upstream}"), folder, folder / "proxy.log"):
        yield f"https://127.0.0.1:{port}"


def addresses_seen(club):
    return club.read(lambda session: session.scalars(select(SignInAttempt.address)).all())


@pytest.mark.parametrize(
    "proxy",
    [
        pytest.param(nginx, marks=needs(NGINX, "openssl")),
        pytest.param(caddy, marks=needs("caddy", "openssl")),
    ],
)
def test_the_manuals_proxy_serves_a_game_over_https(tmp_path, file_url, proxy):
    with (
        live_club(file_url) as club,
        Serving(tmp_path, file_url, "--proxy", "127.0.0.1") as server,
        proxying(proxy, tmp_path, server.port) as address,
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

            server.kill()
            assert client.get("/card?code=ONE-TIME").status_code == 502
    assert "ONE-TIME" not in (tmp_path / "proxy.log").read_text()


def the_unit():
    return example("systemd", {"/opt/hooligan/bin": str(Path(sys.executable).parent)})


@needs("systemd-analyze")
def test_systemd_accepts_the_manuals_unit_and_not_a_misspelt_one(tmp_path):
    def verify(unit):
        (file := tmp_path / "hooligan.service").write_text(unit)
        # Without this option, a line that systemd would ignore is no failure.
        command = ["systemd-analyze", "verify", "--recursive-errors=no", file]
        return subprocess.run(command, capture_output=True, text=True)

    verdict = verify(the_unit())
    assert verdict.returncode == 0, verdict.stderr
    verdict = verify(the_unit().replace("Restart=", "Restrat="))
    assert verdict.returncode != 0 and "Restrat" in verdict.stderr


def test_the_units_command_gives_a_set_up_link_and_stops_cleanly(tmp_path):
    unit, log = the_unit(), tmp_path / "journal"
    command = [*shlex.split(re.search(r"^ExecStart=(.*)", unit, re.M)[1]), "--port", "0"]
    variables = dict(re.findall(r"^Environment=(\w+)=(.*)", unit, re.M))
    with running(command, tmp_path, log, **variables) as process:
        link = eventually(lambda: re.search(r"https://bank.example(/set-up/\S+)", log.read_text()))
        (listener,) = process.net_connections("tcp")
        with connect(f"http://127.0.0.1:{listener.laddr.port}", headers=FORGED) as client:
            assert client.get(link[1]).status_code == 200
        eventually(lambda: "127.0.0.9 GET /set-up/<token> 200" in log.read_text())
    # systemd takes either for a clean stop.
    assert process.returncode in (0, -signal.SIGTERM)
    assert log.read_text().count(link[1]) == 1
    assert (tmp_path / ".local/share/hooligan-bank/hooligan.db").exists()


@pytest.mark.parametrize("options", [(), ("--proxy", PHONE)])
def test_forwarded_headers_are_believed_only_from_the_proxy(tmp_path, file_url, options):
    with live_club(file_url) as club, Serving(tmp_path, file_url, *options) as server:
        stranger = Visitor(server.client(headers=FORGED))
        assert "Secure" not in stranger.get("/sign-in").headers["Set-Cookie"]
        stranger.sign_in("Banker", "a wrong guess")
        assert addresses_seen(club) == ["127.0.0.1"]
