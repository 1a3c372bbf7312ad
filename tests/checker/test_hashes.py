import hashlib
import hmac
import json
from pathlib import Path
from random import Random

import rfc8785

from tests.checker.asking import ask


def test_sha256_of_bytes_of_every_length_around_a_block(checker):
    cases = [Random(length).randbytes(length) for length in (*range(200), 4000, 70_000)]
    found = ask(checker, "(hex) => Hashes.sha256Hex(Hashes.fromHex(hex))", [c.hex() for c in cases])
    assert found == [hashlib.sha256(case).hexdigest() for case in cases]


def test_text_is_hashed_as_utf8(checker):
    texts = ["", "abc", "Zoë", "骰子" * 9000, "🎲", "a" * 63 + "é", "\x00\x7f\x80"]
    due = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    assert ask(checker, "Hashes.sha256Hex", texts) == due


def test_hmac_with_keys_of_any_length(checker):
    cases = [
        (Random(size).randbytes(size).hex(), "m" * prefix, "x" * size)
        for size in (0, 1, 32, 55, 56, 64, 65, 200)
        for prefix in (0, 64, 128)
    ]
    function = "([key, start, end]) => Hashes.toHex(Hashes.hmac(Hashes.fromHex(key), start)(end))"
    assert ask(checker, function, cases) == [
        hmac.digest(bytes.fromhex(key), (start + end).encode(), "sha256").hex()
        for key, start, end in cases
    ]


def test_the_canonical_form_is_that_of_rfc_8785(checker):
    values = [
        {"a": [1, {"z": None, "b": True}], "b": -(2**53) + 1},
        {"pays": {"75": "evens", "105+": "push", "9": "lose", "100": "push"}},
        {"text": '"\\/\n\x01\x7f\u2028é🎲', "": [], "__proto__": {}},
    ]
    due = [rfc8785.dumps(value).decode() for value in values]
    assert ask(checker, "Hashes.canonical", values) == due


def test_the_listed_dice(checker):
    cases = json.loads((Path(__file__).parents[1] / "cases/dice.json").read_text("utf-8"))["cases"]
    roll = """(each) => Dice.from(Hashes.fromHex(each.server_seed), each.seeds)(
        each.seat, each.frame, each.throw, each.dice.length)"""
    assert ask(checker, roll, cases) == [case["dice"] for case in cases]
