"""A stranger's checker, which knows docs/formats.md and none of the bank's code."""

import hmac
import json
from hashlib import sha256

import pytest
import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from bank.audit.receipts import receipt_for
from bank.audit.report import key_fingerprint
from bank.ledger import EntryKind
from tests.audit.forging import alter_a_deposit, exported, lines_of, rechain, text_of


def digest(value):
    return sha256(rfc8785.dumps(value)).hexdigest()


def check_dice(record):
    key = bytes.fromhex(record["server_seed"])
    assert sha256(key).hexdigest() == record["commitment"]
    seeds = b"".join(sha256(seat["seed"].encode()).digest() for seat in record["seats"])
    for throw in record["throws"]:
        place = f"{sha256(seeds).hexdigest()}:{throw['seat']}:{throw['frame']}:{throw['throw']}"
        stream = b"".join(hmac.digest(key, f"{place}:{n}".encode(), "sha256") for n in (0, 1))
        assert [byte % 6 + 1 for byte in stream if byte < 252][: len(throw["dice"])] == throw[
            "dice"
        ]


def check(export, receipt):
    lines, previous = [json.loads(line) for line in export.splitlines()], "0" * 64
    records = {}
    for number, line in enumerate(lines, 1):
        entry = line["entry"]
        assert (entry["number"], entry["previous"]) == (number, previous)
        assert sum(amount for _, amount in entry["legs"]) == 0
        assert (previous := digest(entry)) == line["hash"]
        if note := line.get("note"):
            assert sha256(f"{note['salt']}:{note['text']}".encode()).hexdigest() == entry["note"]
        if entry["kind"] in ("settlement", "void", "correction"):
            assert digest(line["record"]) == entry["data"]["record"]
            assert entry["data"].get("replaces") == records.get(entry["data"]["game"])
            records[entry["data"]["game"]] = entry["data"]["record"]
            if line["record"]["dice"] == "derived":
                check_dice(line["record"])
    assert receipt["public_key"] == lines[0]["entry"]["data"]["public_key"]
    message = f"hooligan-bank receipt 1:{receipt['number']}:{receipt['hash']}".encode()
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(receipt["public_key"]))
    key.verify(bytes.fromhex(receipt["signature"]), message)
    assert digest(receipt["entry"]) == receipt["hash"] == lines[receipt["number"] - 1]["hash"]


def test_the_documented_formats_are_enough(club, night):
    export, receipt = exported(club), club.read(receipt_for, 12)
    check(export, receipt)
    with pytest.raises(InvalidSignature):
        check(export, receipt | {"number": 11})
    alter_a_deposit(lines := lines_of(export))
    rechain(lines)
    with pytest.raises(AssertionError):
        check(text_of(lines), receipt)


def test_the_fingerprint_is_the_documented_one():
    assert key_fingerprint("00" * 32) == "6668 7aad f862 bd77 6c8f c18b 8e9f 8e20"


def test_every_kind_of_entry_is_documented(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "formats.md").read_text("utf-8")
    assert [kind for kind in EntryKind if f"| `{kind}` |" not in manual] == []
