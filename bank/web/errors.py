"""The one place where a refusal becomes a response."""

from http import HTTPStatus

from flask import Flask, current_app, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from bank import refusals
from bank.refusals import Refusal
from bank.store.settings import default_settings
from bank.store.transactions import DATABASE_TROUBLE, TRY_AGAIN

_STATUSES = {
    refusals.BadInput: HTTPStatus.UNPROCESSABLE_ENTITY,
    refusals.NotSignedIn: HTTPStatus.UNAUTHORIZED,
    refusals.NotAllowed: HTTPStatus.FORBIDDEN,
    refusals.NotFound: HTTPStatus.NOT_FOUND,
    refusals.Conflict: HTTPStatus.CONFLICT,
    refusals.TooMany: HTTPStatus.TOO_MANY_REQUESTS,
    refusals.TryAgain: HTTPStatus.SERVICE_UNAVAILABLE,
}
_PLAIN_WORDS = {
    404: "There is nothing at this address.",
    405: "That address cannot be used in that way.",
    413: "That is more than the bank accepts in one request (256 KB).",
    500: "Something went wrong on our side. Nothing was left half done.",
}


def status_of(refusal: Refusal) -> HTTPStatus:
    kinds = (status for kind, status in _STATUSES.items() if isinstance(refusal, kind))
    return next(kinds, HTTPStatus.BAD_REQUEST)


def _respond(status: int, message: str) -> ResponseReturnValue:
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        # The page must be drawn without the database.
        g.settings, g.database_is_away = default_settings(), True
    return render_template("error.html", status=status, message=message), status


def _refused(refusal: Refusal) -> ResponseReturnValue:
    if isinstance(refusal, refusals.NotSignedIn):
        wanted = request.full_path.rstrip("?") if request.method == "GET" else None
        return redirect(url_for("door.sign_in", next=wanted), HTTPStatus.SEE_OTHER)
    return _respond(status_of(refusal), refusal.message)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or HTTPStatus.INTERNAL_SERVER_ERROR
    if isinstance(error, CSRFError):
        return _respond(status, "That form has expired. Go back, reload, and send it again.")
    return _respond(status, _PLAIN_WORDS.get(status, error.name))


def _database_trouble(error: Exception) -> ResponseReturnValue:
    current_app.logger.warning("The database did not answer: %s", type(error).__name__)
    return _refused(refusals.TryAgain(TRY_AGAIN))


def install(app: Flask) -> None:
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(HTTPException, _http_error)
    for trouble in DATABASE_TROUBLE:
        app.register_error_handler(trouble, _database_trouble)
