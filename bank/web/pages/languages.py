"""Choosing a language, and giving the pages' scripts their part of its catalogue."""

import json
from functools import cache

from flask import Blueprint, Response, request, session, url_for
from flask.typing import ResponseReturnValue

from bank.fairness import sha256_hex
from bank.refusals import NotFound
from bank.web.actions import go, local_path
from bank.web.auth import public
from bank.web.languages import language, language_names, read_catalogue
from bank.words import ENGLISH, _

blueprint = Blueprint("languages", __name__)


@blueprint.post("/language")
@public
def choose() -> ResponseReturnValue:
    if (code := request.form.get("language")) not in language_names():
        raise NotFound(_("This bank does not have that language."))
    session.permanent, session["language"] = True, code
    return go(local_path(request.form.get("back")) or url_for("sign_in.home"))


@cache
def _script(code: str) -> str:
    """Babel has parsed the rule for plurals, which is written alike in C and JavaScript."""
    catalogue = read_catalogue(code)
    messages = {
        message.id[0] if message.pluralizable else message.id: message.string
        for message in catalogue
        if not message.fuzzy and any(file.endswith(".js") for file, _line in message.locations)
    }
    plural = f"(n) => Number({catalogue.plural_expr})"
    return f"const CATALOGUE = {{ messages: {json.dumps(messages)}, plural: {plural} }};\n"


@blueprint.app_template_global()
def catalogue_url() -> str | None:
    """The address changes with the catalogue, so that phones may keep it for good."""
    if (speaking := language()) is ENGLISH:
        return None
    return url_for("languages.for_scripts", code=speaking.code, v=_fingerprint(speaking.code))


@cache
def _fingerprint(code: str) -> str:
    return sha256_hex(_script(code).encode())[:10]


@blueprint.get("/language/<code>.js")
@public
def for_scripts(code: str) -> ResponseReturnValue:
    if code == ENGLISH.code or code not in language_names():
        raise NotFound(_("This bank does not have that language."))
    headers = {"Cache-Control": "public, max-age=31536000"}
    return Response(_script(code), mimetype="text/javascript", headers=headers)
