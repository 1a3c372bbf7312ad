"""People, their roles, and signing in."""

from bank.accounts.person import DESK, OVERSEERS, STAFF, Person
from bank.store.models import Role

__all__ = ["DESK", "OVERSEERS", "STAFF", "Person", "Role"]
