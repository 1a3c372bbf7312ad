"""The browser's checker as one file: `static/checker/check.html`, with its parts inlined."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from flask import Response
from jinja2.utils import htmlsafe_json_dumps

_FOLDER = Path(__file__).parent / "static" / "checker"
_PARTS = {
    "script": re.compile(r'<script src="(.+?)"></script>'),
    "style": re.compile(r'<link rel="stylesheet" href="(.+?)">'),
}
_POLICY = re.compile(r"default-src [^\"]+")
_ENCLOSED = '<script id="enclosed" type="application/json">{}</script>'


def checker_page(record: object = None) -> Response:
    """Given a game's record, the page checks it as it opens."""
    html, policy = _inlined()
    html = html.replace(_ENCLOSED.format("null"), _ENCLOSED.format(htmlsafe_json_dumps(record)))
    return Response(html, headers={"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"})


@cache
def _inlined() -> tuple[str, str]:
    """The page, and the policy that allows just its own parts. A saved copy keeps that too."""
    html = _text("check.html")
    policy = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'"
    parts: dict[str, str] = {}
    for tag, mention in _PARTS.items():
        texts = {found[0]: _text(found[1]) for found in mention.finditer(html)}
        policy += f"; {tag}-src {' '.join(map(_allowance, texts.values()))}"
        parts |= {link: f"<{tag}>{text}</{tag}>" for link, text in texts.items()}
    html = _POLICY.sub(policy, html)
    for link, part in parts.items():
        html = html.replace(link, part)
    return html, policy


def _text(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _allowance(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
