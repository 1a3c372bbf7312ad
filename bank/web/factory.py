"""Putting the Flask application together."""

import mimetypes
import os
from collections.abc import Callable, MutableMapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from flask import Flask, request
from flask.templating import Environment
from flask_openapi3.openapi import OpenAPI
from sqlalchemy import URL

from bank.ops.scheduler import Scheduler
from bank.ops.startup import open_for_play
from bank.store.engine import data_folder, database_url, engine_options, prepared
from bank.store.resources import resource_folder
from bank.web import (
    api,
    auth,
    cookies,
    errors,
    languages,
    limits,
    pages,
    public_url,
    rendering,
    responses,
    translating,
)
from bank.web.context import Service
from bank.web.extensions import csrf, db, login_manager
from bank.web.limits import IdConverter

# Windows takes these from its registry, where they are often wrong, and a browser told not to
# sniff then refuses the file.
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Ours never change once a page is drawn. Jinja's chain of maps, which allows for that,
        is walked at every import, and took a twentieth of a tap."""
        return {**self.globals, **(d or {})}


class _App(OpenAPI):
    jinja_environment = _Templates

    def log_exception(self, exc_info: Any) -> None:
        """Flask would name the address, which can hold a one-time code."""
        self.logger.error(
            "Exception on %s [%s]", request.url_rule, request.method, exc_info=exc_info
        )


def create_app(
    data: Path | None = None,
    *,
    url: URL | None = None,
    clock: Callable[[], datetime] = lambda: datetime.now(UTC),
) -> Flask:
    """Opens the bank in `data`, or wherever the environment says, creating it if need be."""
    folder = data_folder(data)
    url = url or database_url(folder)
    app = _App("bank.web", template_folder=resource_folder("templates"), doc_ui=False)
    app.config.update(
        SQLALCHEMY_DATABASE_URI=url,
        SQLALCHEMY_ENGINE_OPTIONS=engine_options(url),
        MAX_FORM_PARTS=1200,
        PERMANENT_SESSION_LIFETIME=timedelta(days=60),
        SESSION_REFRESH_EACH_REQUEST=False,
        SESSION_COOKIE_SAMESITE="Lax",
        # Flask-Login would pass over a token that came with another site's `remember_token`.
        REMEMBER_COOKIE_NAME=None,
        SEND_FILE_MAX_AGE_DEFAULT=timedelta(days=365),
        # A night is longer than the default hour.
        WTF_CSRF_TIME_LIMIT=None,
    )
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    db.init_app(app)
    with app.app_context():
        store = open_for_play(prepared(db.engine), clock(), folder)
    store.clock = clock
    app.extensions["hooligan"] = Service(
        store,
        clock,
        folder,
        Scheduler(store, clock, folder),
        address=os.environ.get("HOOLIGAN_ADDRESS"),
        room_port=int(os.environ.get(public_url.ROOM_PORT, 0)),
    )

    app.url_map.converters["id"] = IdConverter
    for part in (cookies, limits, public_url, auth, responses, errors):
        part.install(app)
    for part in (languages, translating, rendering, pages):
        part.install(app)
    login_manager.init_app(app, add_context_processor=False)
    # After the limits, since it reads the form.
    csrf.init_app(app)
    api.install(app)
    return app
