"""Compiling the templates afresh for every application would be most of a test's time."""

from pathlib import Path

from flask import Flask
from jinja2 import FileSystemBytecodeCache

_FOLDER = Path(__file__).parent / "__pycache__" / "templates"


def share_compiled_templates():
    """Jinja checks each against its source, and writes them so that processes may share them."""
    _FOLDER.mkdir(parents=True, exist_ok=True)
    Flask.jinja_options = {"bytecode_cache": FileSystemBytecodeCache(str(_FOLDER))}
