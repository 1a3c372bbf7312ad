"""Seeded edits of a record: careless damage, and changes that look as if they could be true."""

import orjson

from tests.checker.games import random_odds

JUNK = [None, True, False, -1, 0, 1, 2**53, 1.5, "", "x", "\0", [], [[]], [1] * 5, {}, {"a": 1}]
WORDS = [
    [*"123456H", None],
    ["finished", "void"],
    ["derived", "entered"],
    ["turns", "together"],
    ["pay-table", "beat-the-bank", "pot", "Pot", "pay table"],
    ["lose", "push", "win", "evens", "Push", "3 to 2", "6 to 4", "3:2", "1 to 0", "500 chips"],
    ["0%", "5%", "12.5%", "12,5%", "100%", "5.0000001%", "10000001%"],
    ["lowest", "highest", "LOWEST"],
    ["40+", "40", "0-999999", "0-1000000", "40-39", "40 or more", "040+", 40],
]
OPTIONAL = {
    "entered_by": [1],
    "jackpot_held": 5,
    "commitment": "a" * 64,
    "throws": [],
    "seed": "a",
    "auto": True,
    "holding": True,
    "fresh_dice_at_once": True,
    "extra_straights": ["1-3-4-5-6"],
    "max_prize": 1000,
    "bonus": {"five": "5%"},
    "comment": "Saved on Sunday",
}


def _somewhere(chance, record):
    node, key = record, chance.choice([*record, *["throws", "odds", "frames", "seats"] * 4])
    if key not in record:
        key = chance.choice(list(record))
    while node[key] and isinstance(node[key], dict | list) and chance.random() < 0.85:
        node = node[key]
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
    return node, key


def _nearly(chance, value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + chance.choice([-1, 1])
    if isinstance(value, list):
        return chance.choice([value[::-1], value[:-1], [*value, chance.randint(1, 6)]])
    alike = [word for words in WORDS if value in words for word in words]
    return chance.choice(alike or [str(value).upper()])


def _edit(chance, record):
    node, key = _somewhere(chance, record)
    match chance.choice(["nearly"] * 5 + ["junk", "junk", "delete", "add", "move", "cut"]), node:
        case "nearly", _:
            node[key] = _nearly(chance, node[key])
        case "junk", _:
            node[key] = orjson.loads(orjson.dumps(chance.choice(JUNK)))
        case "delete", _:
            del node[key]
        case "add", list():
            node.insert(key, node[key])
        case "move", list():
            node.insert(max(key - 1, 0), node.pop(key))
        case "cut", list():
            del node[key:]
        case "move", dict():
            node[str(_nearly(chance, key))] = node.pop(key)
        case "add", dict():
            node.update(orjson.loads(orjson.dumps([chance.choice(list(OPTIONAL.items()))])))
        case _:
            record["odds"] = random_odds(chance).to_document()


def _void_after_a_changed_move(chance, record):
    """Nothing follows the move, so only the rules can tell whether it was allowed."""
    del record["throws"][chance.randint(1, len(record["throws"])) :]
    last = record["throws"][-1]
    last["point"] = chance.choice([last["point"], "H", chance.choice(WORDS[0])])
    hits = [die for die in last["dice"] if str(die) == last["point"]]
    last["kept"] = hits or [die for die in last["dice"] if chance.random() < 0.4]
    thrown = {(row["seat"], row["frame"]) for row in record["throws"]}
    thrown.discard((last["seat"], last["frame"]))
    record["frames"] = [row for row in record["frames"] if (row["seat"], row["frame"]) in thrown]
    record["status"] = "void"
    record.pop("jackpot_held", None)
    for row in record["seats"]:
        row.update(total=None, payout=row["fee"])


def edited(chance, honest):
    record = orjson.loads(orjson.dumps(honest))
    if record["throws"] and chance.random() < 0.2:
        _void_after_a_changed_move(chance, record)
    else:
        for _ in range(chance.choice([1, 1, 1, 2])):
            _edit(chance, record)
    return record
