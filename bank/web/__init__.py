"""Pages and the API. Each route parses a request, calls a use case and shows the result."""

from bank.web.factory import create_app

__all__ = ["create_app"]
