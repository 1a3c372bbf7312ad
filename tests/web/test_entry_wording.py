from bank.ledger import EntryKind
from tests.audit.night import journal_of


def test_every_kind_of_entry_is_put_into_words(club, night, visit):
    banker, latest = visit(club.banker), {fields["kind"]: fields for fields, _ in journal_of(club)}
    for kind in EntryKind:
        page = banker.get(f"/journal/{latest[kind]['number']}")
        assert " " in page.document.one("main").all("h2")[0].text, kind
