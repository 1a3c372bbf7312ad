"""What a new kind of entry must not forget. Each kind is posted by `play_a_night`."""

import pytest

from bank.audit.entries import RULES
from bank.ledger import EntryKind
from bank.ledger.journal import Filter, read_page
from bank.ledger.kinds import Trait
from tests.audit.night import play_a_night


def entries_of(club, chosen):
    return [line.entry for line in club.read(read_page, chosen, size=10_000).lines]


@pytest.mark.parametrize("kind", EntryKind)
def test_it_has_its_wording_and_an_audit_rule(kind):
    assert kind.wording
    assert kind in RULES


def test_it_has_a_heading_if_it_moves_chips(club, night):
    moving = {entry.kind for entry in entries_of(club, Filter()) if entry.legs}
    assert moving == {kind for kind in EntryKind if kind.heading}


def test_the_index_of_staff_actions_leaves_out_just_the_routine_kinds(club):
    """A new routine kind needs a migration that rebuilds the index."""
    play_a_night(club)
    listed = {entry.kind for entry in entries_of(club, Filter(at_staffs_discretion=True))}
    transfers = {kind for kind in EntryKind if kind.is_transfer}
    assert listed | transfers == {kind for kind in EntryKind if Trait.ROUTINE not in kind.traits}
