"""The OpenAPI document, and a page for browsing it that needs no internet."""

from importlib.resources import files

import orjson
from flask import Blueprint, Response, render_template, send_from_directory

from bank.web.api.routing import PREFIX
from bank.web.guards import public

blueprint = Blueprint("reference", __name__, url_prefix=PREFIX)


@blueprint.get("/openapi.json")
@public
def openapi() -> Response:
    # Imported late: few visitors ask for it, and every start would pay for it.
    from bank.web.api.document import document

    return Response(orjson.dumps(document()), content_type="application/json")


@blueprint.get("/docs")
@public
def browse() -> str:
    """Swagger UI's own page has an inline script, which the content policy forbids."""
    return render_template("api/reference.html")


@blueprint.get("/docs/<path:filename>")
@public
def swagger_file(filename: str) -> Response:
    folder = files("flask_openapi3_swagger") / "templates" / "swagger"
    return send_from_directory(str(folder), filename, max_age=0)
