"""The real `hooligan serve`, in a process of its own, on loopback."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from tests.support.databases import environment_for


class Server:
    def __init__(self, url=None, *options, command="serve", port=0, environment=None):
        self.arguments = [sys.executable, "-m", "bank.cli", command, *options]
        self.environment = os.environ | (environment_for(url) if url else {}) | (environment or {})
        self.port = port
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        self.environment.setdefault("HOOLIGAN_DATA", self._folder.name)

    def __enter__(self):
        return self.start().wait_until_ready()

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()

    @property
    def output(self):
        return self._log.read_text("utf-8")

    def start(self):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.arguments, "--port", str(self.port)],
                env=self.environment,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        return self

    def wait_until_ready(self):
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            if printed := re.search(r"is at http://[^/]+:(\d+)/", self.output):
                self.port = int(printed[1])
                self.address = f"http://127.0.0.1:{self.port}"
                httpx.get(f"{self.address}/healthz", timeout=60, trust_env=False).raise_for_status()
                return self
            time.sleep(0.05)
        self.process.kill()
        raise AssertionError(f"The server did not start:\n{self.output}")

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()
