"""`hooligan shortcut`."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click

from bank.cli.errors import CannotProceed
from bank.cli.options import data_option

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
