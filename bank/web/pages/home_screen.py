"""What a phone needs to put the bank on its home screen."""

from flask import Blueprint, Response, jsonify, url_for

from bank.web.auth import public
from bank.web.context import settings
from bank.web.rendering import asset

blueprint = Blueprint("home_screen", __name__)


@blueprint.get("/manifest.webmanifest")
@public
def manifest() -> Response:
    response = jsonify(
        name=settings().name,
        start_url=url_for("sign_in.home"),
        # On an iPhone a window of its own shares no cookies or storage with the browser. A guest
        # with no PIN could not get in there, and the phone's receipts would be left behind.
        display="browser",
        icons=[
            {"src": asset(f"icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
            for size in (192, 512)
        ],
    )
    response.mimetype = "application/manifest+json"
    return response
