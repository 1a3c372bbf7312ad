"""For any WSGI server, or the `flask` command. `hooligan serve` is the usual way to run."""

from bank.web import create_app

app = create_app()
