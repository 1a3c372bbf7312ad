import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from flask import Flask

from bank.web.serving.buffering import buffered

SCOPE = {"method": "GET", "path": "/", "query_string": b"", "headers": [], "http_version": "1.1"}


def test_a_long_page_that_only_half_fits_on_the_disk_says_try_again():
    resource = pytest.importorskip("resource")
    app, sent = Flask(__name__), []
    app.add_url_rule("/", "long", lambda: "x" * 300_000)

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message)
        assert len(sent) < 10

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with ThreadPoolExecutor(1) as threads:
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, usual[1]))
        try:
            asyncio.run(buffered(app, threads, dict(SCOPE), receive, send))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert sent[0]["status"] == 503 and b"disk is full" in sent[1]["body"]
