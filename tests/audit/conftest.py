import pytest

from tests.audit.night import play_a_night


@pytest.fixture
def night(club):
    return play_a_night(club)
