import pytest

from bank.web import create_app
from bank.web.context import service
from tests.support.visiting import Visitor


@pytest.fixture
def database():
    return "sqlite"


@pytest.fixture
def app(tmp_path, url, club):
    app = create_app(tmp_path, url=url, clock=lambda: club.now)
    yield app
    service(app).store.engine.dispose()


@pytest.fixture
def visit(app):
    """A new browser, signed in as this person if one is given."""

    def visit(person=None):
        visitor = Visitor(app.test_client())
        if person:
            assert visitor.sign_in(person.name).path != "/sign-in"
        return visitor

    return visit
