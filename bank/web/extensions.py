"""Flask's extensions. `create_app` gives each the application."""

from flask_babel import Babel
from flask_login import LoginManager
from flask_sqlalchemy import SQLAlchemy
from flask_wtf import CSRFProtect

from bank.store.models import Base

# It owns the engine and the request's session. The models stay plain, so use cases need no Flask.
db = SQLAlchemy(metadata=Base.metadata)
babel = Babel()
csrf = CSRFProtect()
login_manager = LoginManager()
# A phone's address changes as it roams, which is no reason to doubt its session.
login_manager.session_protection = None
