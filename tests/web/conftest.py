import pytest
from jinja2 import FileSystemBytecodeCache

from bank.web import create_app
from bank.web.context import service
from tests.support.visiting import Visitor


@pytest.fixture
def database():
    return "sqlite"


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    """Compiling them afresh for every application would be most of a test's time."""
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture
def app(tmp_path, url, club, compiled_templates):
    app = create_app(tmp_path, url=url, clock=lambda: club.now)
    app.jinja_env.bytecode_cache = compiled_templates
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
