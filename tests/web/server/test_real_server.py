import io
import os
import re
import subprocess
from urllib.parse import urlencode

import httpx
import pytest
import segno

from tests.support.club import PASSWORD
from tests.support.server import Server
from tests.support.visiting import Visitor

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def client_of(server):
    return httpx.Client(base_url=server.address, trust_env=False, timeout=30)


def in_chunks(body, size):
    return (body[start : start + size] for start in range(0, len(body), size))


@pytest.fixture(scope="module")
def server():
    # --host keeps the test off the room's network.
    options = ("--lan", "--host", "127.0.0.1")
    with Server(None, *options, environment={"PYTHONIOENCODING": "utf-8"}) as server:
        yield server


def test_the_set_up_link_works_once_even_when_posted_in_chunks(server):
    link = re.search(r"/set-up/\S+", server.output)[0]
    with client_of(server) as client:
        banker = Visitor(client)
        answers = {"title": "Den", "name": "Bea", "password": PASSWORD, "crowd": "20"}
        form = banker.get(link).fill("Open the bank", **answers)
        body = urlencode(form.values, doseq=True).encode()
        response = client.post(link, content=in_chunks(body, 20), headers=FORM)
        assert response.request.headers["Transfer-Encoding"] == "chunked"
        assert response.status_code == 303
        assert "10,000" in banker.get("/house").text
        assert banker.get(link).status == 404


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversize_body_is_refused_and_the_server_goes_on(server, chunked):
    body = b"name=" + b"x" * 300_000
    with client_of(server) as client:
        content = in_chunks(body, 10_000) if chunked else body
        response = client.post("/sign-in", content=content, headers=FORM)
        assert response.status_code == 413 and "256 KB" in response.text
        assert client.get("/healthz").status_code == 200


def test_lan_prints_a_qr_code_of_the_address(server):
    code = io.StringIO()
    segno.make(f"{server.address}/", micro=False).terminal(code, compact=True, border=2)
    assert code.getvalue() in server.output


def test_a_port_in_use_is_explained(server, tmp_path):
    second = subprocess.run(
        [*server.arguments, "--port", str(server.port)],
        env=os.environ | {"HOOLIGAN_DATA": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert second.returncode != 0
    assert f"port {server.port}" in second.stderr and "--port" in second.stderr
    assert "Traceback" not in second.stderr and "is at" not in second.stdout


def test_the_demo_signs_in_each_role_with_one_click():
    homes = {"banker": "/house", "cashier": "/desk", "auditor": "/audit", "player": "/lobby"}
    with Server(command="demo") as demo, client_of(demo) as client:
        visitor = Visitor(client)
        visitor.get("/")
        for role, home in homes.items():
            page = visitor.press(f"Be the {role}")
            assert (page.status, page.path) == (200, home)
        visitor.press("Play here")
        visitor.press("Pay")
        assert visitor.next_move()
