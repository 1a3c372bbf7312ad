"""`hooligan serve`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from socket import socket
from typing import Any

import click

from bank.cli.options import data_option

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"


def address_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option(
            "--port",
            type=click.IntRange(0, 65535),
            default=8000,
            help="0 takes any free port.  [default: 8000]",
        ),
        click.option("--host", help="The address to listen on.  [default: this machine only]"),
        click.option("--lan", is_flag=True, help="Serve the room's network, and print a QR code."),
    ):
        command = option(command)
    return command


def open_doors(lan: bool, host: str | None, port: int) -> tuple[socket, str]:
    """The listening socket, and the address to give people."""
    from bank.web.serving.server import listen, room_address

    host = host or (EVERYWHERE if lan else LOOPBACK)
    listener = listen(host, port)
    if host in (EVERYWHERE, "::"):
        host = room_address() or LOOPBACK
    if lan and host == LOOPBACK:
        click.echo("This machine is on no network, so phones cannot reach it yet.", err=True)
    shown = f"[{host}]" if ":" in host else host
    address = f"http://{shown}:{listener.getsockname()[1]}"
    if lan:
        # Posters and QR codes must carry this even when the banker browses by localhost.
        os.environ.setdefault("HOOLIGAN_ADDRESS", address)
    return listener, address


def announce(what: str, address: str, lan: bool) -> None:
    import segno

    click.echo(f"{what} is at {address}/  (Ctrl+C stops it)")
    if lan:
        click.echo("Phones on this network can scan:")
        has_half_blocks = b"?" not in "▀▄".encode(sys.stdout.encoding, errors="replace")
        segno.make(f"{address}/", micro=False).terminal(compact=has_half_blocks, border=2)


@click.command(short_help="Run the bank.")
@address_options
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    default=1,
    help="How many processes serve. One is enough for a room.  [default: 1]",
)
@click.option(
    "--proxy",
    metavar="ADDRESSES",
    envvar="HOOLIGAN_PROXY",
    help="Believe the X-Forwarded headers of a proxy at these addresses, such as 127.0.0.1.",
)
@data_option
def serve(
    lan: bool, host: str | None, port: int, workers: int, proxy: str | None, data: Path | None
) -> None:
    """Run the bank. The first run prints a link at which to set it up.

    Stopping it loses nothing: start it again, and every game goes on.

    \b
    Examples:
      hooligan serve                     on this machine only
      hooligan serve --lan               for every phone on the network
      hooligan serve --proxy 127.0.0.1   behind an HTTPS proxy
    """
    from bank.ops.setup import setup_token
    from bank.store.engine import data_folder
    from bank.web import create_app
    from bank.web.context import service
    from bank.web.serving.asgi import Gateway
    from bank.web.serving.server import run

    # Worker processes find the bank through the environment.
    os.environ["HOOLIGAN_DATA"] = str(data_folder(data))
    listener, address = open_doors(lan, host, port)
    app = create_app()
    store = service(app).store
    announce("Hooligan Bank", address, lan)
    click.echo(f"Its books are in {store.engine.url.database if store.is_sqlite else 'PostgreSQL'}")
    public = (service(app).address or address).rstrip("/")
    with store.read() as session:
        if token := setup_token(session):
            click.secho(
                f"\nBanker, start here. This link works once:\n{public}/set-up/{token}\n",
                bold=True,
            )
    run(listener, Gateway(app), workers, proxy)
