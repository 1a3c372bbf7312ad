"""Running uvicorn."""

import logging
import signal
import socket
import sys
from contextlib import suppress

import uvicorn
from uvicorn.supervisors import Multiprocess

from bank.refusals import CannotListen
from bank.web.server import request_log
from bank.web.server.asgi import Gateway, create_gateway
from bank.web.server.protocol import WINDOWS_LOOP, BoundedHttp
from bank.web.server.streams import MOST_IN_ALL
from bank.web.server.terminal import LOGGING, when_closed

SECONDS_FOR_LAST_REQUESTS = 10


def listen(host: str, port: int) -> socket.socket:
    """Done before anything is printed, so that the address shown is one that works."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=2048, dualstack_ipv6=host == "::"
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise CannotListen(f"Cannot listen on {host}, port {port}: {cause}. Try --port.") from error
    # Accepted sockets inherit this. Without it each small reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _allow_enough_connections() -> None:
    """Many systems start a process with 256 or 1,024 open files, which streams would use up."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * MOST_IN_ALL if most == resource.RLIM_INFINITY else min(2 * MOST_IN_ALL, most)
        if 0 <= allowed < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _stop() -> None:
    """Not SIGINT, since a second one makes uvicorn skip the last backup."""
    signal.raise_signal(signal.SIGTERM)


def create_worker() -> Gateway:
    when_closed(_stop)
    return create_gateway()


def run(
    listener: socket.socket,
    gateway: Gateway,
    workers: int = 1,
    proxies: str | None = None,
    logs_requests: bool = False,
) -> None:
    """`proxies` are the only addresses whose X-Forwarded headers are believed."""
    _allow_enough_connections()
    loggers = {request_log.log.name: {"level": "INFO"}} if logs_requests else {}
    config = uvicorn.Config(
        gateway if workers == 1 else f"{__name__}:create_worker",
        factory=workers > 1,
        workers=workers,
        http=BoundedHttp,
        # With several workers uvicorn uses the selector, which has no such fault.
        loop=WINDOWS_LOOP if sys.platform == "win32" and workers == 1 else "auto",
        ws="none",
        lifespan="on",
        log_config=LOGGING | {"loggers": loggers},
        log_level="warning",
        # uvicorn's own gives whole addresses, which can hold one-time codes.
        access_log=False,
        proxy_headers=bool(proxies),
        forwarded_allow_ips=proxies,
        server_header=False,
        timeout_graceful_shutdown=SECONDS_FOR_LAST_REQUESTS,
        # A worker looks for backups as it starts, and a slow stick must not get it killed.
        timeout_worker_healthcheck=60,
    )
    logging.captureWarnings(True)

    def stop_in_a_hurry() -> None:
        """A slow phone must not use up the few seconds that are left for the last backup."""
        config.timeout_graceful_shutdown = 1
        _stop()

    if workers > 1:
        supervisor = Multiprocess(config, sockets=[listener])
        when_closed(_stop)
        supervisor.run()
    else:
        when_closed(stop_in_a_hurry)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
