"""A staged bank on loopback, which notes what each form changed and can be put back as it was."""

import io
import shutil
import sqlite3
import threading
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

from flask import message_flashed, request
from werkzeug import Request
from werkzeug.serving import WSGIRequestHandler, make_server

from bank.backups.places import BACKUPS
from bank.ops.checks import is_running, latest_check
from bank.store.engine import sqlite_url
from bank.web import create_app
from bank.web.context import service
from tests.support.club import START
from tests.support.visiting import Visitor

# Every column of every table counts, except here, where some change without anyone's meaning it.
COLUMNS_THAT_COUNT = {
    "changes": None,
    "checks": "id",
    "idempotency_keys": None,
    "logins": "account_id, for_api",
    "odds_drafts": None,
    "room": "is_paused",
    "sign_in_attempts": None,
    "uploads": None,
}


@dataclass
class Sent:
    path: str
    content_type: str
    body: bytes
    changed: list = field(default_factory=list)
    successes: list = field(default_factory=list)


class _Unlogged(WSGIRequestHandler):
    def log_request(self, *_):
        pass


class WatchedBank:
    def __init__(self, scene, folder):
        url = sqlite_url(folder)
        self.app = create_app(folder, url=url, clock=lambda: START)
        self.store = service(self.app).store
        self.entrances = scene(self.store)
        self.cookie_name = self.app.config["SESSION_COOKIE_NAME"]
        self.cookies = {name: self._cookie_of(name) for name, _ in self.entrances}
        self.sent = []
        self.seconds_to_answer = 0

        self._file, self._staged = url.database, sqlite3.connect(":memory:")
        with self._connection() as live:
            live.backup(self._staged)
        self._one_at_a_time = threading.Lock()
        self._unwatched, self.app.wsgi_app = self.app.wsgi_app, self._watch
        message_flashed.connect(self._hear, self.app)
        self._server = make_server("127.0.0.1", 0, self.app, True, request_handler=_Unlogged)
        self.address = f"http://127.0.0.1:{self._server.port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._await_the_audit()
        self.store.engine.dispose()
        self._staged.close()

    def put_back(self):
        self._await_the_audit()
        with self._one_at_a_time, self._connection() as live:
            self._staged.backup(live)
            shutil.rmtree(service(self.app).folder / BACKUPS, ignore_errors=True)
            self.sent = []

    def bookings(self):
        """Every leg in the journal, and the number of players in each game that has started."""
        legs = "SELECT account, amount FROM legs"
        started = """SELECT 'players in game ' || id, count(*)
            FROM games JOIN seats ON game_id = id WHERE status <> 'gathering' GROUP BY id"""
        with self._connection() as live:
            return Counter(live.execute(f"{legs} UNION ALL {started}"))

    def visitor(self, name):
        client = self.app.test_client()
        client.set_cookie(self.cookie_name, self.cookies[name])
        return Visitor(client)

    def _cookie_of(self, name):
        visitor = Visitor(self.app.test_client())
        visitor.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"
        if name:
            visitor.sign_in(name)
        visitor.get("/sign-in")
        return visitor.client.get_cookie(self.cookie_name).value

    def _connection(self):
        return closing(sqlite3.connect(self._file, timeout=30))

    def _await_the_audit(self):
        while True:
            with self.store.read() as session:
                if not is_running(latest_check(session)):
                    return
            time.sleep(0.05)

    def _stored(self):
        with self._connection() as live:
            tables = live.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            return {
                table: live.execute(f'SELECT {columns} FROM "{table}"').fetchall()
                for (table,) in tables
                if (columns := COLUMNS_THAT_COUNT.get(table, "*")) and "sqlite_" not in table
            }

    def _watch(self, environ, start_response):
        if environ["REQUEST_METHOD"] != "POST":
            return self._unwatched(environ, start_response)
        arrived = Request(environ)
        sent = Sent(arrived.full_path.rstrip("?"), arrived.content_type, arrived.get_data())
        environ["wsgi.input"] = io.BytesIO(sent.body)
        with self._one_at_a_time:
            self._sending, before = sent, self._stored()
            response = self._unwatched(environ, start_response)
            sent.changed = [name for name, rows in self._stored().items() if rows != before[name]]
            self.sent.append(sent)
        time.sleep(self.seconds_to_answer)
        return response

    def _hear(self, _app, message, category):
        if request.method == "POST" and category == "done" and "already" not in message[0]:
            self._sending.successes.append(message[0])
