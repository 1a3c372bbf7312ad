"""Limits on a request's headers. With httptools, uvicorn sets none on their size or time."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

LARGEST_HEADERS = 64 * 1024
SECONDS_FOR_HEADERS = 30


class BoundedHttp(HttpToolsProtocol):
    # Running only while headers are awaited.
    _timer: asyncio.TimerHandle | None = None
    _header_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_headers()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._timer:
            self._header_bytes += len(data)
            if self._header_bytes > LARGEST_HEADERS and not self.transport.is_closing():
                self.send_400_response("The request's headers are longer than 64 KB.")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._await_headers()

    def on_headers_complete(self) -> None:
        self._stop_waiting()
        super().on_headers_complete()

    def _await_headers(self) -> None:
        self._timer = self._timer or self.loop.call_later(SECONDS_FOR_HEADERS, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._header_bytes = None, 0
