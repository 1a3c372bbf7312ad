"""One spelling for a JSON value, so that everyone gets the same hash of it."""

from hashlib import sha256

import orjson


def canonical(value: object) -> bytes:
    """RFC 8785 for values with ASCII keys and no floats, which is all that the bank hashes."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)


def sha256_hex(data: bytes) -> str:
    return sha256(data).hexdigest()
