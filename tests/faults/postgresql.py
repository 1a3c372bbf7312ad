"""A PostgreSQL of one's own, which may be crashed."""

import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from bank.store.engine import postgresql_url

SCRIPT = Path(__file__).parents[2] / ".ci" / "postgresql"
# The server trusts loopback, so this is here only to be looked for in logs.
PASSWORD = "never-in-a-log"


def is_installed():
    return any(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or bool(shutil.which("initdb"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class OwnPostgresql:
    def __enter__(self):
        self._folder, self._port = Path(tempfile.mkdtemp()), free_port()
        # Under root, the server runs as another user.
        self._folder.chmod(0o755)
        self.url = postgresql_url(
            f"postgresql://postgres:{PASSWORD}@127.0.0.1:{self._port}/postgres"
        )
        self.control("start")
        return self

    def __exit__(self, *_):
        if (self._folder / "data" / "postmaster.pid").exists():
            self.control("stop")
        shutil.rmtree(self._folder)

    def control(self, action):
        """`stop` and `restart` are immediate: there is no checkpoint, as in a crash."""
        subprocess.run([SCRIPT, action, self._folder / "data", str(self._port)], check=True)
