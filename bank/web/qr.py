"""QR codes."""

from functools import lru_cache
from io import BytesIO

import segno


@lru_cache(maxsize=4)
def qr_image(text: str) -> str:
    """A scanner guesses at the encoding unless the code names it, which plain ASCII need not.
    The scoreboard asks for the same one at every refresh."""
    code = segno.make(text, micro=False, error="m", encoding="utf-8", eci=not text.isascii())
    return code.svg_data_uri(scale=8, light="#fff", border=3)


def qr_svg(text: str) -> bytes:
    """For ASCII text. The lightest correction keeps a long one's squares large."""
    drawn = BytesIO()
    segno.make(text, micro=False, error="l").save(drawn, "svg", scale=4, light="#fff", border=4)
    return drawn.getvalue()


def card_image(url: str) -> str:
    """Choosing the best mask would be most of the work, and a sheet has hundreds."""
    code = segno.make(url, micro=False, error="m", mask=2)
    return code.svg_data_uri(scale=4, light="#fff", border=4)
