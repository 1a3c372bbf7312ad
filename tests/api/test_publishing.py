"""What the API tells of an odds file."""

from tests.support.club import POT


def test_skipped_lines_and_warnings_are_told_and_told_again_on_a_retry(club, call):
    banker = call(club.banker)
    body = {"text": "Friday night\nTotal,Odds\n75-104,1:1\n105+,1:12\n", "accept_risk": True}
    published = banker.post("/odds", key="once", **body)
    (skipped,), (warning,) = published["skipped"], published["warnings"]
    assert "Friday night" in skipped and "1:12" in warning
    assert banker.post("/odds", key="once", **body) == published


def test_a_plain_file_has_nothing_to_tell(club, call):
    published = call(club.banker).post("/odds", text=POT)
    assert published["skipped"] == published["warnings"] == []
