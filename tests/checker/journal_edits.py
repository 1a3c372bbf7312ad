"""Edits to the lines of an export, made by a rule or at random."""

from copy import deepcopy

from bank.fairness import canonical, sha256_hex
from bank.ledger import EntryKind
from bank.ledger.entries import NO_HASH

ODD_VALUES = (None, True, False, 0, 1, 2, -1, "", "1", "0.5", "cash", "entered", [], [1], {})
ACCOUNTS = ("house", "cash", "player:2", "player:3", "jackpot:8", "escrow:1", "elsewhere")


def rehash(lines):
    """Unlike a careful forger, it mends nothing but hashes, so any edit survives it."""
    previous = NO_HASH
    for line in lines:
        entry = line["entry"]
        if "record" in line and isinstance(entry.get("data"), dict):
            entry["data"]["record"] = sha256_hex(canonical(line["record"]))
        entry["previous"] = previous
        previous = line["hash"] = sha256_hex(canonical(entry))


def renumber(lines):
    for number, line in enumerate(lines, 1):
        line["entry"]["number"] = number


def move_chips(entry, source, target, chips):
    legs = dict(entry["legs"])
    legs[source] = legs.get(source, 0) - chips
    legs[target] = legs.get(target, 0) + chips
    entry["legs"] = [list(leg) for leg in legs.items()]


def change_a_value(chance, part, key):
    old = part[key]
    if chance.random() < 0.2:
        del part[key]
    elif type(old) is int and chance.random() < 0.6:
        part[key] += chance.choice((-1, 1))
    else:
        part[key] = deepcopy(chance.choice(ODD_VALUES))


def _change_a_field(chance, lines, at):
    entry = lines[at]["entry"]
    change_a_value(chance, entry, chance.choice(sorted(entry)))


def _change_the_data(chance, lines, at):
    data = lines[at]["entry"]["data"]
    change_a_value(chance, data, chance.choice(sorted(data)))


def _borrow_data(chance, lines, at):
    key, value = chance.choice(sorted(chance.choice(lines)["entry"]["data"].items()))
    lines[at]["entry"]["data"][key] = deepcopy(value)


def _change_the_kind(chance, lines, at):
    lines[at]["entry"]["kind"] = chance.choice([*map(str, EntryKind), "gift", "constructor"])


def _move_chips(chance, lines, at):
    entry = lines[at]["entry"]
    own = [account for account, _ in entry["legs"]]
    source, target = (chance.choice(3 * own + list(ACCOUNTS)) for _ in range(2))
    move_chips(entry, source, target, chance.choice((0, 1, 1, 10, 1000)))


def _repeat(_chance, lines, at):
    lines.insert(at, deepcopy(lines[at]))
    renumber(lines)


def _remove(_chance, lines, at):
    del lines[at]
    renumber(lines)


def _swap(_chance, lines, at):
    lines[at - 1], lines[at] = lines[at], lines[at - 1]
    renumber(lines)


EDITS = (
    _change_a_field,
    _change_the_data,
    _change_the_data,
    _borrow_data,
    _change_the_kind,
    _move_chips,
    _repeat,
    _remove,
    _swap,
)


def edit_at_random(chance, lines):
    """Says what it did. Most journals then stop soon after, or a later entry would give away
    an edit that its own entry's rule had missed."""
    kind = chance.choice(list(EntryKind))
    at = chance.choice([at for at, line in enumerate(lines) if line["entry"]["kind"] == kind])
    edit = chance.choice(EDITS)
    edit(chance, lines, at)
    del lines[at + chance.choice((1, 1, 1, 3, len(lines))) + (at == 0) :]
    if chance.random() < 0.9:
        rehash(lines)
    return f"{edit.__name__} in entry {at + 1}, a {kind}: {lines[min(at, len(lines) - 1)]['entry']}"
