"""Tying a game's record to the journal: it must be the game that was paid for, and paid out."""

import orjson

from bank.audit.books_so_far import Data, Malformed, OpenGame
from bank.audit.report import Findings
from bank.fairness import check_record, seed_hash, sha256_hex
from bank.ledger.kinds import EntryKind
from bank.refusals import UnreadableFile


def check_game_record(
    findings: Findings, entry: Data, game: OpenGame, body: bytes, is_faultless: bool
) -> None:
    findings.compare("the hash of its record", entry["data"].get("record"), sha256_hex(body))
    try:
        record = orjson.loads(body)
        faults = [] if is_faultless else check_record(record)
    except (orjson.JSONDecodeError, UnreadableFile) as error:
        raise Malformed("its record", "a readable one", f"this: {error}".rstrip(".")) from None
    for fault in faults:
        findings.add(f"its record, {fault.where}: {fault.what}", fault.expected, fault.found)
    _check_terms(findings, entry, game, record)
    _check_seats(findings, game, record)
    if (jackpot := game.published.odds.terms.jackpot) and game.jackpot:
        winners = [row["account"] for row in record["seats"] if jackpot.covers(row["total"])]
        findings.compare("the jackpot's winners", winners, game.jackpot.winners)


def _check_terms(findings: Findings, entry: Data, game: OpenGame, record: Data) -> None:
    due = {
        "game": entry["data"]["game"],
        "status": "void" if entry["kind"] == EntryKind.VOID else "finished",
        "odds": game.published.document,
        "entered_by": game.scorers,
        "jackpot_held": game.jackpot.held if game.jackpot else None,
    }
    # A game voided before anyone paid has had no fee to fix these.
    if "dice" in game.terms:
        due |= {term: game.terms.get(term) for term in ("pace", "dice", "commitment")}
    for term, value in due.items():
        if record.get(term) != value:
            findings.add(f"the {term} in its record", value, record.get(term))


def _check_seats(findings: Findings, game: OpenGame, record: Data) -> None:
    rows = record["seats"]
    players = [row["account"] for row in rows]
    if players != list(game.seats):
        raise Malformed("the players in its record", list(game.seats), players)
    for row, seat in zip(rows, game.seats.values(), strict=True):
        whose = f"seat {row['seat']}"
        findings.compare(f"the fee of {whose} in its record", seat.fee, row["fee"])
        findings.compare(f"the payout booked for {whose}", row["payout"], seat.payout)
        if record["dice"] == "derived":
            findings.compare(f"the seed hash of {whose}", seat.seed_hash, seed_hash(row["seed"]))
