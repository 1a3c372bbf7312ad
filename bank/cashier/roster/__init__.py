"""A club's list of members: reading it, looking it over, and enrolling all of it or none."""

from bank.cashier.roster.enrolling import enrol
from bank.cashier.roster.reading import LARGEST_FILE, MOST_MEMBERS, Roster, read_roster
from bank.cashier.roster.reviewing import Member, Review, chips_by_method, review

__all__ = [
    "LARGEST_FILE",
    "MOST_MEMBERS",
    "Member",
    "Review",
    "Roster",
    "chips_by_method",
    "enrol",
    "read_roster",
    "review",
]
