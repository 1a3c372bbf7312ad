"""`hooligan serve`, `demo` and `shortcut`: the ways to start a bank."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import webbrowser
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from bank.cli.listening import Listening, address_options, announce, start_listening
from bank.cli.options import WAITS_AFTER_AN_ERROR, CannotProceed, data_option, open_bank
from bank.refusals import CannotListen, Refusal

SPARE_PORTS = 9


@click.command(short_help="Run the bank.")
@address_options
@click.option(
    "--open",
    "opens_browser",
    is_flag=True,
    help="Open it in the browser too. If this bank is being served already, do only that.",
)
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
@click.option(
    "--log-requests",
    "logs_requests",
    is_flag=True,
    help="Log each request's sender, route, status and time. One-time codes are left out.",
)
@data_option
def serve(
    lan: bool,
    host: str | None,
    port: int,
    opens_browser: bool,
    workers: int,
    proxy: str | None,
    logs_requests: bool,
    data: Path | None,
) -> None:
    """Run the bank. The first run prints a link at which to set it up.

    Stopping it loses nothing: start it again, and every game goes on.

    \b
    Examples:
      hooligan serve                     on this machine only
      hooligan serve --lan --open        for every phone on the network
      hooligan serve --proxy 127.0.0.1   behind an HTTPS proxy
    """
    from bank.ops.computer import make_way_for_a_restore, note_serving, served_at
    from bank.store.engine import data_folder, database_url
    from bank.web import create_app
    from bank.web.context import service
    from bank.web.server.asgi import Gateway
    from bank.web.server.running import run

    context, folder = click.get_current_context(), data_folder(data)
    context.meta[WAITS_AFTER_AN_ERROR] = opens_browser
    # Worker processes find the bank through the environment.
    os.environ["HOOLIGAN_DATA"] = str(folder)
    url = database_url(folder)
    if opens_browser and (address := served_at(folder, url)):
        _open_served_bank(address, folder)
        return
    is_any_port = opens_browser and context.get_parameter_source("port") is ParameterSource.DEFAULT
    listening = _first_free(lan, host, range(port, port + 1 + SPARE_PORTS * is_any_port), folder)
    note_serving(folder, url, listening.own_address)
    if opens_browser:
        make_way_for_a_restore(folder, url, datetime.now(UTC))
    app = create_app()
    bank = service(app)
    bank.stop = partial(signal.raise_signal, signal.SIGINT)
    announce("Hooligan Bank", listening.address, lan)
    click.echo(f"Its books are in {url.database if bank.store.is_sqlite else 'PostgreSQL'}")
    if bank.store.is_waiting:
        reached = f"this bank had reached entry {bank.backups.further[0].entries:,}"
        click.secho(f"\nThese are not the latest books: {reached}.", fg="red", err=True)
        link = _first_page(listening.own_address, bank.setup_token)
        click.secho(f"Nobody can play until you choose, on this computer:\n{link}\n", bold=True)
        click.echo("With no browser here, use `hooligan restore` or `hooligan keep-books`.")
    elif bank.setup_token:
        if loss := bank.state_dir.loss():
            click.secho(f"\n{loss} The link below also restores a backup.", fg="red", err=True)
        link = _first_page((bank.address or listening.address).rstrip("/"), bank.setup_token)
        click.secho(f"\nBanker, start here. This link works once:\n{link}\n", bold=True)
    if opens_browser:
        # Some browsers return only when they are closed.
        first_page = _first_page(listening.own_address, bank.setup_token)
        threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
    with ExitStack() as meanwhile:
        if lan or opens_browser:
            from wakepy import keep

            bank.may_sleep = not meanwhile.enter_context(keep.presenting(on_fail="pass")).active
        run(listening.listener, Gateway(app), workers, proxy, logs_requests)


def _first_free(lan: bool, host: str | None, ports: range, folder: Path) -> Listening:
    for port in ports[:-1]:
        with suppress(CannotListen):
            return start_listening(lan, host, port, folder)
    return start_listening(lan, host, ports[-1], folder)


def _first_page(address: str, setup_token: str | None) -> str:
    return f"{address}/set-up/{setup_token}" if setup_token else f"{address}/"


def _open_served_bank(address: str, folder: Path) -> None:
    from bank.ops.setup import setup_token
    from bank.store.state_dir import Note, StateDir

    token = None
    # If the books are lost or spoilt, the server that has them open says so on every page.
    with suppress(Refusal):
        store = open_bank(folder, to_read=True)
        is_waiting = bool(StateDir(folder).read(Note.WAITING))
        with store.read() as session:
            token = setup_token(session, is_waiting)
    click.echo(f"This bank is being served already, at {address}/")
    webbrowser.open(_first_page(address, token))


@click.command(short_help="Try a throw-away bank, ready to play.")
@address_options
def demo(lan: bool, host: str | None, port: int) -> None:
    """Try a throw-away bank, with players, tables and a night of games.

    One click signs you in as a player or as any of the staff. Your own bank is not touched.
    """
    from bank.ops.demo import stage_demo
    from bank.store.engine import sqlite_url
    from bank.web import create_app
    from bank.web.context import service
    from bank.web.server.asgi import Gateway
    from bank.web.server.running import run

    # Windows cannot delete a database that an audit still has open.
    with tempfile.TemporaryDirectory(prefix="hooligan-demo-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        listener, address, _ = start_listening(lan, host, port, folder)
        url = sqlite_url(folder)
        cast = stage_demo(url)
        app = create_app(folder, url=url)
        service(app).demo_accounts = cast.by_role
        service(app).scheduler.jobs.append(cast.bots)
        forget = partial(shutil.rmtree, service(app).state_dir.folder, ignore_errors=True)
        click.get_current_context().call_on_close(forget)
        announce("The demo", address, lan)
        # uvicorn sends the signal again once it has stopped; this lets the folder be removed.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        run(listener, Gateway(app))


NAME = "Hooligan Bank"
# Only Linux takes an SVG. Elsewhere the icon is Python's.
_ICON = Path(__file__).parents[1] / "web" / "static" / "icon.svg"


def _quoted(word: str) -> str:
    """pyshortcuts joins words with spaces, and quotes none."""
    if sys.platform == "win32":
        return subprocess.list2cmdline([word])
    if sys.platform == "darwin":
        return shlex.quote(word)
    if re.fullmatch(r"[\w/.=+-]+", word):
        return word
    # A .desktop file's Exec is unescaped twice, and gives % a meaning of its own.
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\")
    return f'"{escaped}"'.replace("%", "%%").replace("\n", r"\n")


@click.command(short_help="Put an icon for the bank on the desktop.")
@data_option
def shortcut(data: Path | None) -> None:
    """Put an icon on the desktop that starts this bank for the room, and opens the browser."""
    from pyshortcuts import make_shortcut

    from bank.store.engine import data_folder, named_url, usual_folder

    if named_url():
        raise CannotProceed(
            "An icon cannot carry HOOLIGAN_DATABASE_URL, so it would open another bank. "
            "Start a PostgreSQL bank with `hooligan serve --lan --open`."
        )
    folder = data_folder(data)
    # So that two banks get two icons.
    whose = "" if folder == usual_folder() else re.sub(r"[\W_]+", " ", folder.name)
    made = make_shortcut(
        " ".join(
            map(_quoted, ["-m", "bank.cli", "serve", "--lan", "--open", "--data", str(folder)])
        ),
        name=f"{NAME} {whose}".strip(),
        description="Open the bank for tonight",
        # On Windows it quotes this one itself.
        executable=sys.executable if sys.platform == "win32" else _quoted(sys.executable),
        icon=str(_ICON) if sys.platform == "linux" else None,
    )
    click.echo(f"Made {Path(made.desktop_dir, made.target)}. Open it to start the bank.")
