"""Phones on the real pages. They ask what swap.js, follow.js and checking.js ask, on bare sockets,
since a browser or a full HTTP client would take the server's processor time."""

import asyncio
import html
import json
import random
import re
import secrets
import time
from contextlib import suppress
from urllib.parse import urlencode

from tests.support.club import PASSWORD

# As in swap.js.
SECONDS_OF_PATIENCE = 10
# As in follow.js.
SECONDS_OF_REST = 0.15
# As in checking.js.
SECONDS_OF_SPREAD_FOR_EACH_SEAT = 0.2
LOST = (OSError, EOFError, TimeoutError)
_MAIN = re.compile(r"<main[^>]*>")
_DATA = re.compile(r'data-(\w+)="([^"]*)"')
_LATEST = re.compile(r'data-latest="([^"]*)"')
_RESULT = re.compile(r"data-shown='([^']*)'")
_CHOICE = re.compile(r'name="move" value="((?:throw|keep|declare)[^"]*)"')


def _found(pattern, text):
    return html.unescape(re.search(pattern, text)[1])


class Browser:
    def __init__(self, port):
        self.port, self.cookie, self._idle = port, "", []

    async def _send(self, path, form, headers):
        body = urlencode(form or {}, doseq=True)
        lines = [f"{'GET' if form is None else 'POST'} {path} HTTP/1.1", "Host: 127.0.0.1"]
        lines += ["Accept-Language: en-GB,en;q=0.9"]
        lines += [f"Cookie: {self.cookie}", f"Content-Length: {len(body)}", *headers]
        lines += ["Content-Type: application/x-www-form-urlencoded", "", body]
        # The server closes a connection that has been idle.
        while self._idle and self._idle[-1][0].at_eof():
            self._idle.pop()[1].close()
        reader, writer = (
            self._idle.pop()
            if self._idle
            else await asyncio.open_connection("127.0.0.1", self.port, limit=2**20)
        )
        writer.write("\r\n".join(lines).encode())
        return reader, writer

    async def ask(self, path, form=None, headers=()):
        """The path at which the redirects end, and its text."""
        try:
            reader, writer = await self._send(path, form, headers)
            head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
        except (ConnectionResetError, asyncio.IncompleteReadError):
            # It closed that connection just as the request left. Browsers try once more too.
            self._idle.clear()
            reader, writer = await self._send(path, form, headers)
            head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
        text = await reader.readexactly(int(_found(r"content-length: (\d+)", head)))
        self._idle.append((reader, writer))
        if cookie := re.search(r"set-cookie: ([^;]*)", head):
            self.cookie = cookie[1]
        if head[9:12] == "303":
            return await self.ask(_found(r"location: (\S+)", head), headers=headers)
        if head[9] == "5":
            raise OSError(head)
        return path, text.decode()

    async def versions(self, stream):
        """Each with None, or with the place of the subject that a part brings up to it."""
        reader, writer = await self._send(stream, None, ())
        try:
            while line := await reader.readline():
                if line.startswith(b"data: ["):
                    place, version = line[7:100].split(b",")[:2]
                    yield int(place), version.strip(b'"').decode()
                elif line.startswith(b"data: ") and line[6:].strip():
                    yield None, line[6:].strip().decode()
        finally:
            writer.close()


class Phone:
    def __init__(self, port, name, kind):
        self.browser, self.name, self.kind = Browser(port), name, kind
        self.random = random.Random(name)
        self.path, self.page, self.main, self.token = "", "", {}, ""
        # Each tap's start and milliseconds, and how often the phone said that it was offline.
        self.taps, self.times_offline = [], 0
        self._heard, self._newest, self._is_sending = None, 0, False
        self._part = None
        self._may_refresh, self._changed = asyncio.Event(), asyncio.Event()
        # The heads of the player's latest entry and kept receipt, and the seats of ended games.
        self._latest, self._kept, self._unchecked, self._checked = "", "", {}, set()
        self._may_check = asyncio.Event()

    async def load(self, path, form=None, headers=()):
        request = self._newest = self._newest + 1
        try:
            async with asyncio.timeout(SECONDS_OF_PATIENCE):
                path, text = await self.browser.ask(path, form, headers)
        except LOST:
            self.times_offline += 1
            return
        if request != self._newest:
            return
        told = dict(_DATA.findall(_MAIN.search(text)[0]))
        if "moves" in told:
            self.main["version"] = re.sub(r"^\d+", told["moves"], self.main["version"])
            self.page = text
        elif " data-part" in text[:200]:
            self.main |= told
        else:
            self.path, self.page, self.main = path, text, told
        self._changed.set()
        self._note_what_to_check(text)

    def _note_what_to_check(self, text):
        if latest := _LATEST.search(text):
            self._latest = latest[1]
            self._may_check.set()
        if result := _RESULT.search(text):
            shown = json.loads(result[1])
            if shown["game"] not in self._checked:
                self._unchecked[shown["game"]] = shown["seats"]

    def _games_due(self):
        return {} if 'data-stage="playing"' in self.page else self._unchecked

    async def _keep_checking(self):
        while True:
            await self._may_check.wait()
            self._may_check.clear()
            while self._latest != self._kept or self._games_due():
                seats = max(self._games_due().values(), default=1)
                await asyncio.sleep(self.random.random() * SECONDS_OF_SPREAD_FOR_EACH_SEAT * seats)
                with suppress(*LOST):
                    await self._check()

    async def _check(self):
        if (latest := self._latest) != self._kept:
            await self.browser.ask(f"/receipt/renewal.json?kept={self._kept}")
            self._kept = latest
        if game := max(self._games_due(), default=None):
            await self.browser.ask(f"/receipt/games/{game}.json")
            self._checked.add(game)
            del self._unchecked[game]

    async def press(self, path, headers=(), **fields):
        self._is_sending = True
        await self.load(path, {"csrf_token": self.token, **fields}, headers)
        self._is_sending = False
        self._may_refresh.set()

    async def come_in(self, door="/sign-in"):
        await self.load(door)
        self.token = _found(r'name="csrf_token" value="([^"]*)"', self.page)
        await self.press(door, name=self.name, password=PASSWORD, key=secrets.token_hex())

    async def pay(self):
        path = self.path.partition("?")[0]
        await self.press(path, fee=10, drawn_seed=secrets.token_hex(16), key=secrets.token_hex())

    async def tap(self):
        fields = {
            "move": self.random.choice(_CHOICE.findall(self.page)),
            "step": _found(r'name="step" value="(\d+)"', self.page),
            "die": re.findall(r'name="die" value="(\d)" checked', self.page),
        }
        began = time.perf_counter()
        await self.press(f"{self.path}/moves", ["Hooligan-Part: 1"], **fields)
        self.taps.append((began, (time.perf_counter() - began) * 1000))

    @property
    def can_tap(self):
        return bool(_CHOICE.search(self.page))

    async def play(self, seconds_between_taps):
        while True:
            await asyncio.sleep(seconds_between_taps * self.random.uniform(0.5, 1.5))
            await self.act()

    async def act(self):
        if self.can_tap:
            await self.tap()
        elif 'data-stage="over"' in self.page:
            await self.press(f"{self.path}/rematch", key=secrets.token_hex())
        elif "data-fee-form" in self.page:
            await self.pay()

    async def follow(self):
        following = asyncio.create_task(self._keep_listening())
        checking = asyncio.create_task(self._keep_checking())
        try:
            while True:
                await self._may_refresh.wait()
                self._may_refresh.clear()
                if self._part and not self._is_sending:
                    self._show(*self._part)
                if self._heard and not self._is_sending:
                    if self._is_news(self._heard):
                        await self._refresh()
                    else:
                        self._heard = None
        finally:
            following.cancel()
            checking.cancel()

    def _show(self, place, version):
        shown = self.main["version"].split(",")
        if 'data-stage="playing"' in self.page and self._is_news(version, shown[place]):
            shown[place] = version
            self.main["version"] = ",".join(shown)

    def _is_news(self, version, than=None):
        heard, shown = (
            re.split("[,.]", it) for it in (version, than or self.main.get("version", ""))
        )
        return any(
            new != old and not (new.isdigit() and old.isdigit() and int(new) < int(old))
            for new, old in zip(heard, shown, strict=False)
        )

    async def _refresh(self):
        heard = self._heard
        await self.load(html.unescape(self.main.get("refresh", self.path)))
        if self._heard == heard:
            self._heard = None
        await asyncio.sleep(SECONDS_OF_REST)
        self._may_refresh.set()

    async def _keep_listening(self):
        while True:
            stream, self._heard, self._part = self.main.get("stream"), None, None
            listening = asyncio.create_task(self._listen(stream))
            try:
                while self.main.get("stream") == stream:
                    self._changed.clear()
                    await self._changed.wait()
            finally:
                listening.cancel()

    async def _listen(self, stream):
        if stream:
            with suppress(*LOST):
                async for place, version in self.browser.versions(stream):
                    if place is None:
                        self._heard = version
                        self._may_refresh.set()
                    else:
                        self._part = place, version
            self.times_offline += 1
