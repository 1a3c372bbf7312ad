"""Where the files that ship with the product are."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent.parent


def resource_folder(name: Literal["templates", "migrations", "config"]) -> Path:
    """A wheel carries these folders inside the package; a checkout keeps them beside it."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name
