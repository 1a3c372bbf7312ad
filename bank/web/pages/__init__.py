"""The pages, a blueprint for each part of the club."""

import importlib
import pkgutil

from flask import Flask


def install(app: Flask) -> None:
    """Every module here has one `blueprint`."""
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        app.register_blueprint(importlib.import_module(module.name).blueprint)
