import json

from hypothesis import given, settings
from hypothesis import strategies as st

from bank.odds import odds_from_document, read_odds
from bank.refusals import BadOdds

quick = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def decimals(low, high):
    return st.decimals(low, high, places=6).map("{:f}".format)


prices = st.builds("{} to {}".format, decimals(0, 99_999), decimals(1, 1000))
shares = decimals(0, 99).map("{}%".format)
bands = st.dictionaries(
    st.integers(0, 33).map(lambda ten: f"{ten}0 to {ten}9"),
    prices | decimals(0, 2).map("{}x".format),
    min_size=1,
    max_size=4,
)


def section(**keys):
    return st.fixed_dictionaries(keys)


def documents_of(kind, **sections):
    return st.fixed_dictionaries(
        {"kind": st.just(kind), **sections},
        optional={
            "name": st.text(st.characters(categories=["L", "P"]), min_size=1, max_size=60),
            "notes": st.text("a.,{“”\"'\\\r\n\t=#é🎲 "),
            "approve_over": st.integers(0, 10**15),
            "hints": st.just(False),
            "fee": section(min=st.integers(1, 9), max=st.integers(9, 10**9)),
            "rules": section(hooligan_points=st.integers(1, 100), passing=st.booleans()),
        },
    )


documents = st.one_of(
    documents_of("pay-table", pays=bands, bonus=section(hooligan=shares, five=shares)),
    documents_of(
        "beat-the-bank",
        bank=section(
            odds=prices, head_start=st.integers(0, 50), ties=st.sampled_from(["push", "lose"])
        ),
    ),
    documents_of(
        "pot",
        pot=section(
            split=st.sampled_from([[100], [70, 30], [1] * 100]),
            rake=shares,
            rake_cap=st.none() | st.integers(0, 99),
        ),
    ),
)
junk = st.recursive(
    st.none() | st.integers() | st.floats() | st.text() | st.just("\ud800"),
    lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.just("\ud800"), inner),
    max_leaves=3,
)


def is_plain(value):
    if isinstance(value, dict):
        return all(key.isascii() and is_plain(inner) for key, inner in value.items())
    return all(map(is_plain, value)) if isinstance(value, list) else isinstance(value, int | str)


def assert_odds_or_refusal(read, data):
    try:
        odds = read(data)
    except BadOdds as refusal:
        assert refusal.message.encode()
    else:
        assert read_odds(odds.to_toml()) == odds


@quick
@given(documents)
def test_odds_round_trip_exactly(document):
    odds = odds_from_document(document)
    assert is_plain(odds.to_document())
    stored = odds_from_document(json.loads(json.dumps(odds.to_document())))
    assert {stored, read_odds(odds.to_toml().encode())} == {odds}


@quick
@given(st.binary())
def test_any_bytes_give_odds_or_a_refusal(data):
    assert_odds_or_refusal(read_odds, data)


@quick
@given(documents, st.integers(0, 300), st.integers(0, 3), st.binary(max_size=3))
def test_a_damaged_file_gives_odds_or_a_refusal(document, at, lost, noise):
    data = odds_from_document(document).to_toml().encode()
    assert_odds_or_refusal(read_odds, data[:at] + noise + data[at + lost :])


@quick
@given(documents, junk, st.data())
def test_a_damaged_document_gives_odds_or_a_refusal(document, value, data):
    document[data.draw(st.sampled_from(sorted(document)))] = value
    assert_odds_or_refusal(odds_from_document, document)
