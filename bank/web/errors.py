"""The one place where a refusal becomes a response."""

import json
from http import HTTPStatus

from flask import Flask, Response, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from bank import refusals
from bank.refusals import Refusal
from bank.store.settings import default_settings
from bank.store.trouble import DATABASE_TROUBLE, TRY_AGAIN, log_cause
from bank.web.auth import is_api_request
from bank.web.limits import too_large
from bank.words import _

PROBLEM_JSON = "application/problem+json"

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
    404: _("There is nothing at this address."),
    405: _("That address cannot be used in that way."),
    500: _("Something went wrong on our side. Nothing was left half done."),
}
# Spelled out, because Python's own names for statuses change between versions.
_CODES = {404: "not_found", 405: "method_not_allowed", 413: "too_large", 500: "server_error"}


def status_of(refusal: Refusal) -> HTTPStatus:
    kinds = (status for kind, status in _STATUSES.items() if isinstance(refusal, kind))
    return next(kinds, HTTPStatus.BAD_REQUEST)


def _respond(status: int, message: str) -> ResponseReturnValue:
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        # The page must be drawn without the database.
        g.settings, g.database_is_away = default_settings(), True
    try:
        return render_template("error.html", status=status, message=message), status
    except (refusals.TryAgain, *DATABASE_TROUBLE) as error:
        # Flask gives an error raised in one handler to no other.
        if g.get("database_is_away"):
            raise
        return _database_trouble(error)


def problem_document(status: int, code: str, detail: str, field: str | None = None) -> str:
    """As in RFC 9457."""
    body = {"title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
    return json.dumps(body | {"field": field} if field else body)


def _problem(status: int, code: str, detail: str, field: str | None = None) -> Response:
    response = Response(
        problem_document(status, code, detail, field), status, content_type=PROBLEM_JSON
    )
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif status == HTTPStatus.SERVICE_UNAVAILABLE:
        response.headers["Retry-After"] = "1"
    return response


def _refused(refusal: Refusal) -> ResponseReturnValue:
    if is_api_request():
        return _problem(status_of(refusal), refusal.code, refusal.message, refusal.field)
    if isinstance(refusal, refusals.NotSignedIn):
        wanted = request.full_path.rstrip("?") if request.method == "GET" else None
        return redirect(url_for("sign_in.sign_in", next=wanted), HTTPStatus.SEE_OTHER)
    return _respond(status_of(refusal), refusal.message)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or HTTPStatus.INTERNAL_SERVER_ERROR
    is_too_large = status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    words = too_large(request.path) if is_too_large else _PLAIN_WORDS.get(status)
    if is_api_request():
        code = _CODES.get(status, "bad_request")
        response = _problem(status, code, words or error.name)
        if isinstance(error, MethodNotAllowed):
            response.allow.update(error.valid_methods or ())
        return response
    if isinstance(error, CSRFError) and not request.cookies:
        no_cookies = _(
            "This browser keeps no cookies, so the bank cannot remember you. If this window opened "
            "when you joined the Wi-Fi, close it, and go to %(address)s in your usual browser.",
            address=request.host,
        )
        return _respond(status, no_cookies)
    if isinstance(error, CSRFError):
        return _respond(status, _("That form has expired. Go back, reload, and send it again."))
    return _respond(status, words or _("The bank could not understand that request."))


def _database_trouble(error: Exception) -> ResponseReturnValue:
    log_cause(error)
    return _refused(refusals.TryAgain(TRY_AGAIN))


def install(app: Flask) -> None:
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(HTTPException, _http_error)
    for trouble in DATABASE_TROUBLE:
        app.register_error_handler(trouble, _database_trouble)
