"""Exports as lists of lines, and what a dishonest banker might do to them."""

import io
import json
from decimal import Decimal

from sqlalchemy import delete, insert, select, update

from bank.fairness import canonical, commitment, seed_hash, sha256_hex
from bank.ledger import Entry
from bank.ledger.entries import NO_HASH
from bank.reports.exports import ExportFormat, write_export
from bank.store.bank_file import HEAD_FILE
from bank.store.models import Balance, Head, JournalEntry, JournalLeg, Note, StoredRecord
from tests.audit.night import tamper


def exported(club, format=ExportFormat.JOURNAL, **period):
    club.read(write_export, format, output := io.BytesIO(), **period)
    return output.getvalue()


def lines_of(export):
    return [json.loads(line) for line in export.splitlines()]


def text_of(lines):
    return b"".join(canonical(line) + b"\n" for line in lines)


def first(lines, kind):
    return next(line for line in lines if line["entry"]["kind"] == kind)


def rechain(lines):
    moved = {line["entry"]["number"]: number for number, line in enumerate(lines, 1)}
    previous, records = NO_HASH, {}
    for number, line in enumerate(lines, 1):
        line["entry"] |= {"number": number, "previous": previous}
        if line["entry"]["kind"] == "restore":
            line["entry"]["data"]["backup_ends"] = number - 1
        for key in {"reverses", "corrects"} & line["entry"]["data"].keys():
            line["entry"]["data"][key] = moved[line["entry"]["data"][key]]
        if "record" in line:
            data = line["entry"]["data"]
            if "replaces" in data:
                data["replaces"] = records[data["game"]]
            data["record"] = records[data["game"]] = sha256_hex(canonical(line["record"]))
        previous = line["hash"] = sha256_hex(canonical(line["entry"]))


def store_lines(store, lines):
    """Replaces a test's journal, and brings every table that repeats it into line."""
    tamper(store, "UPDATE head SET id = 1")
    if store.file:
        store.file.path.with_name(HEAD_FILE).unlink(missing_ok=True)

    def rewrite(session):
        session.autoflush = False
        for model in (StoredRecord, Note, JournalLeg, Balance):
            session.execute(delete(model))
        session.execute(update(JournalEntry).values(reverses=None))
        session.execute(delete(JournalEntry).where(JournalEntry.number > len(lines)))
        stored, balances = set(session.scalars(select(JournalEntry.number))), {}
        for number, line in enumerate(lines, 1):
            body = canonical(line["entry"]).decode()
            entry = Entry.parse(body, line["hash"])
            head = {"number": number, "hash": entry.hash, "at": entry.at}
            row = head | {"body": body, "kind": entry.kind, "reverses": entry.data.get("reverses")}
            row |= {"game_id": entry.data.get("game"), "table_id": entry.data.get("table")}
            in_place = update(JournalEntry).where(JournalEntry.number == number)
            session.execute((in_place if number in stored else insert(JournalEntry)).values(row))
            for account, amount in entry.legs:
                left = balances[account] = balances.get(account, 0) + amount
                session.add(JournalLeg(account=account, entry=number, amount=amount, balance=left))
            if "note" in line:
                session.add(Note(entry=number, **line["note"]))
            if record := line.get("record"):
                text = canonical(record).decode()
                session.add(StoredRecord(entry=number, game_id=entry.data["game"], body=text))
        session.add_all(Balance(account=name, chips=n) for name, n in balances.items() if n)
        session.execute(update(Head).values(head))

    store.write(rewrite)


def _pay_more(lines, chips):
    """The first game's player was paid 30."""
    _, player, house = first(lines, "settlement")["entry"]["legs"]
    player[1] += chips
    house[1] -= chips


def overpay(lines):
    _pay_more(lines, 5)
    first(lines, "settlement")["record"]["seats"][0]["payout"] += 5


def underpay(lines):
    _pay_more(lines, -5)


def swap_the_odds_in_the_record(lines):
    _pay_more(lines, -10)
    record = first(lines, "settlement")["record"]
    record["odds"]["pays"], record["seats"][0]["payout"] = {"0+": "evens"}, 20


def swap_the_published_odds(lines):
    first(lines, "odds")["entry"]["data"]["document"]["pays"] = {"0+": "evens"}


def swap_a_seed_in_the_record(lines):
    first(lines, "settlement")["record"]["seats"][0]["seed"] = "another"


def swap_a_seed_everywhere(lines):
    swap_a_seed_in_the_record(lines)
    first(lines, "fee")["entry"]["data"]["seed_hash"] = seed_hash("another")


def swap_the_server_seed(lines):
    terms = {"commitment": commitment(bytes(32))}
    first(lines, "settlement")["record"] |= terms | {"server_seed": bytes(32).hex()}
    first(lines, "fee")["entry"]["data"] |= terms


def change_a_die(lines):
    dice = first(lines, "settlement")["record"]["throws"][0]["dice"]
    dice[0] = dice[0] % 6 + 1


def drop_a_record(lines):
    del first(lines, "settlement")["record"]


def borrow_another_record(lines):
    first(lines, "settlement")["record"] = first(lines, "void")["record"]


def remove_a_fee(lines):
    lines.remove(first(lines, "fee"))


def pay_a_game_twice(lines):
    again = json.loads(json.dumps(first(lines, "settlement")))
    again["entry"]["at"] = lines[-1]["entry"]["at"]
    # The books' own constraint would refuse an escrow below zero.
    again["entry"]["legs"] = [["player:2", 30], ["house", -30]]
    lines.append(again)


def settle_before_the_fee(lines):
    place = lines.index(first(lines, "fee"))
    lines[place], lines[place + 1] = lines[place + 1], lines[place]


def correct_by_too_little(lines):
    player, house = first(lines, "correction")["entry"]["legs"]
    player[1], house[1] = 25, -25


def correct_under_other_odds(lines):
    first(lines, "correction")["record"]["odds"]["pays"] = {"0+": "2 to 1"}


def correct_for_another_player(lines):
    first(lines, "correction")["record"]["seats"][0]["account"] = 3


def correct_the_fee_too(lines):
    first(lines, "correction")["record"]["seats"][0]["fee"] = 11


def correct_the_total_but_no_frame(lines):
    first(lines, "correction")["record"]["seats"][0]["total"] += 6


def blame_another_scorer(lines):
    next(line for line in lines if "entered_by" in line["entry"]["data"])["record"][
        "entered_by"
    ] = [9]


def blame_another_for_a_correction(lines):
    first(lines, "correction")["record"]["entered_by"] = [9]


def drop_a_corrected_record(lines):
    del first(lines, "correction")["record"]


def reword_a_reason(lines):
    first(lines, "decline")["note"]["text"] = "Cheating"


def shrink_a_cash_deposit(lines):
    first(lines, "deposit")["entry"]["legs"] = [["house", 90_000], ["cash", -90_000]]


def _nights(lines):
    return [line["entry"]["data"] for line in lines if line["entry"]["kind"] == "night"]


def _lower(data, by, *keys):
    data |= {key: str(Decimal(data[key]) - by) for key in keys}


def hide_a_shortfall(lines):
    night = _nights(lines)[0]
    night["counted"] = night["expected"]


def understate_the_last_count(lines):
    _lower(_nights(lines)[1], 5, "last_counted")


def count_at_another_value(lines):
    _nights(lines)[0]["chip_value"] = "0.5"


def count_in_another_currency(lines):
    _nights(lines)[0]["currency"] = "EUR"


def count_no_number(lines):
    _nights(lines)[0]["counted"] = "NaN"


def pay_by_an_unknown_method(lines):
    first(lines, "withdrawal")["entry"]["data"]["method"] = "cheque"


def undo_another_difference(lines):
    said = [line["entry"]["data"] for line in lines]
    next(data for data in said if {"reverses", "over"} <= data.keys())["over"] = "-1"


def skip_the_count(lines):
    del _nights(lines)[1]["counted"]


def book_less_than_the_shortfall(lines):
    first(lines, "difference")["entry"]["legs"] = [["house", -2], ["cash", 2]]


def call_a_cash_reversal_free(lines):
    reversals = [line["entry"]["data"] for line in lines if line["entry"]["kind"] == "reversal"]
    next(data for data in reversals if data["method"] == "cash")["method"] = "free"


def change_the_float_for_no_reason(lines):
    closing = [line for line in lines if line["entry"]["kind"] == "night"][1]
    del closing["note"], closing["entry"]["note"]


def open_a_table_on_unpublished_odds(lines):
    first(lines, "table")["entry"]["data"]["odds"] = 99


def open_a_table_twice(lines):
    [line for line in lines if line["entry"]["kind"] == "table"][1]["entry"]["data"]["table"] = 1


def _of_game(lines, game, kind):
    return first([line for line in lines if line["entry"]["data"].get("game") == game], kind)


def _shift(line, source, target, chips):
    legs = dict(line["entry"]["legs"])
    legs[source] = legs.get(source, 0) - chips
    legs[target] = legs.get(target, 0) + chips
    line["entry"]["legs"] = [list(leg) for leg in legs.items()]


def _jackpot(lines):
    return f"jackpot:{first(lines, 'jackpot')['entry']['data']['table']}"


def overstate_what_the_jackpot_held(lines):
    """The record is then sound by itself, and agrees with the payout."""
    won = _of_game(lines, 12, "settlement")
    won["record"]["jackpot_held"] += 5
    won["record"]["seats"][0]["payout"] += 5
    _shift(won, "house", "player:2", 5)


def leave_out_what_the_jackpot_held(lines):
    del _of_game(lines, 9, "settlement")["record"]["jackpot_held"]


def state_a_jackpot_that_the_odds_lack(lines):
    first(lines, "settlement")["record"]["jackpot_held"] = 0


def skim_the_jackpot(lines):
    _shift(_of_game(lines, 9, "settlement"), _jackpot(lines), "house", 1)


def name_another_jackpot_winner(lines):
    _of_game(lines, 11, "settlement")["entry"]["data"]["jackpot_winners"] = [3]


def keep_a_declined_jackpot(lines):
    _shift(_of_game(lines, 10, "decline"), _jackpot(lines), "house", 1)


def correct_at_another_jackpot(lines):
    _of_game(lines, 9, "correction")["record"]["jackpot_held"] = 1


def keep_a_jackpot_that_was_not_won(lines):
    last = [line for line in lines if line["entry"]["kind"] == "correction"][-1]
    _shift(last, _jackpot(lines), "house", 1)


def move_a_jackpot_to_a_player(lines):
    _shift(first(lines[::-1], "jackpot"), "house", "player:2", 1)


def move_a_jackpot_for_no_reason(lines):
    moved = first(lines, "jackpot")
    del moved["note"], moved["entry"]["note"]


def keep_what_the_house_adds(lines):
    settled = _of_game(lines, 15, "settlement")
    _shift(settled, "player:2", "house", 10)
    settled["record"]["seats"][0]["payout"] -= 10


def add_to_a_pot_twice(lines):
    last_fee = _of_game(lines[::-1], 15, "fee")
    _shift(last_fee, "house", "escrow:15", 51)


def pay_a_low_pot_to_the_highest(lines):
    settled = _of_game(lines, 15, "settlement")
    ann, bob = settled["record"]["seats"]
    _shift(settled, "player:2", "player:3", ann["payout"] - bob["payout"])
    ann["payout"], bob["payout"] = bob["payout"], ann["payout"]


def alter_a_deposit(lines):
    """And the counts of the box that would give it away."""
    shrink_a_cash_deposit(lines)
    one, two = _nights(lines)
    _lower(one, 10_000, "expected", "counted")
    _lower(two, 10_000, "last_counted")


def insert_a_deposit(lines):
    lines.insert(-1, json.loads(json.dumps(first(lines, "deposit"))))


def reorder_two_deposits(lines):
    lines[3], lines[4] = lines[4], lines[3]


def remove_a_late_entry(lines):
    lines.remove(first(lines, "decline"))


def merge_only_some_chips(lines):
    for leg, chips in zip(first(lines, "merge")["entry"]["legs"], (1, -1), strict=True):
        leg[1] += chips


def merge_for_no_reason(lines):
    line = first(lines, "merge")
    del line["note"], line["entry"]["note"]


def _served_on_duty(lines):
    return first(lines[lines.index(first(lines, "duty")) :], "deposit")["entry"]


def pay_a_merged_account(lines):
    entry, old = _served_on_duty(lines), first(lines, "merge")["entry"]["data"]["account"]
    entry["data"]["player"], entry["legs"][0][0] = old, f"player:{old}"


def serve_oneself_on_duty(lines):
    entry = _served_on_duty(lines)
    entry["data"]["player"], entry["legs"][0][0] = entry["actor"], f"player:{entry['actor']}"


def play_on_duty(lines):
    lines.remove(first(reversed(lines), "duty"))


def _money(lines, purpose):
    return next(each["entry"] for each in lines if each["entry"]["data"].get("purpose") == purpose)


def book_an_expense_as_a_cashier(lines):
    _money(lines, "expense")["actor"] = first(lines, "duty")["entry"]["data"]["account"]


def take_back_a_donation_as_a_cashier(lines):
    _money(lines[::-1], "donation")["actor"] = first(lines, "duty")["entry"]["data"]["account"]


def turn_a_donation_into_chips(lines):
    _money(lines, "donation")["legs"] = [["house", 500], ["cash", -500]]


def spend_by_a_negative_donation(lines):
    _money(lines, "expense")["data"] |= {"purpose": "donation", "amount": "-42.5"}


def donate_a_number_that_is_not_text(lines):
    _money(lines, "donation")["data"]["amount"] = 500


def donate_in_another_currency(lines):
    _money(lines, "donation")["data"]["currency"] = "EUR"


def bank_by_card(lines):
    _money(lines, "banked")["data"]["method"] = "card"


def reverse_more_than_was_donated(lines):
    _money(lines[::-1], "donation")["data"]["amount"] = "500"


def close_without_the_donation(lines):
    one, two = _nights(lines)
    _lower(one, 500, "expected", "counted")
    _lower(two, 500, "last_counted")


def cut_the_tail(lines):
    del lines[-1]


def change_the_key(lines):
    lines[0]["entry"]["data"]["public_key"] = "ab" * 32


# With every hash recomputed, what these entries mean still gives them away.
SEEN_BY_THE_REPLAY = {
    overpay: "the payout is wrong: expected 30, found 35",
    underpay: "booked for seat 1: expected 30, found 25",
    swap_the_odds_in_the_record: "the odds in its record",
    swap_the_published_odds: "the odds in its record",
    swap_a_seed_in_the_record: "the seed hash of seat 1",
    swap_a_seed_everywhere: "the seeds give other dice",
    swap_the_server_seed: "the seeds give other dice",
    change_a_die: "the seeds give other dice",
    drop_a_record: "the game's record: expected one",
    borrow_another_record: "the game in its record",
    pay_a_game_twice: "had already ended",
    settle_before_the_fee: "the fees of a settled game",
    correct_by_too_little: "booked for seat 1: expected 30, found 25",
    correct_under_other_odds: "the odds in its record",
    correct_for_another_player: "the players in its record",
    correct_the_fee_too: "the fee of seat 1 in its record",
    correct_the_total_but_no_frame: "the total is wrong",
    blame_another_scorer: "the entered_by in its record: expected [1], found [9]",
    blame_another_for_a_correction: "the entered_by in its record: expected [1], found [9]",
    drop_a_corrected_record: "the game's record: expected one",
    reword_a_reason: "the hash of its note",
    shrink_a_cash_deposit: "what the box should hold",
    hide_a_shortfall: "the difference booked for the box: expected 0.0, found -7",
    understate_the_last_count: "the last count of the box",
    count_at_another_value: "the value of a chip: expected 1, found 0.5",
    count_in_another_currency: "the currency: expected USD, found EUR",
    count_no_number: "its counted: expected an amount as decimal text",
    pay_by_an_unknown_method: "its method: expected cash, card or free",
    undo_another_difference: "the difference it undoes: expected -7.0, found -1",
    change_the_float_for_no_reason: "a reason for a float that is not the last count",
    open_a_table_on_unpublished_odds: "expected a version published earlier, found version 99",
    open_a_table_twice: "the odds that it replaces: expected 1, found nothing",
    skip_the_count: "a count of the cash box",
    book_less_than_the_shortfall: "the legs of this difference",
    call_a_cash_reversal_free: "its method: expected cash, found free",
    overstate_what_the_jackpot_held: "the jackpot_held in its record: expected 5, found 10",
    leave_out_what_the_jackpot_held: "jackpot_held: the payouts depend on it",
    state_a_jackpot_that_the_odds_lack: "this game has no part in a jackpot",
    skim_the_jackpot: "the legs of this settlement",
    name_another_jackpot_winner: "the jackpot's winners: expected [2], found [3]",
    keep_a_declined_jackpot: "the legs of this decline",
    correct_at_another_jackpot: "the jackpot_held in its record: expected 0, found 1",
    keep_a_jackpot_that_was_not_won: "the legs of this correction",
    move_a_jackpot_to_a_player: "the legs of this jackpot",
    move_a_jackpot_for_no_reason: "who moved the jackpot, and why",
    keep_what_the_house_adds: "the pot's payouts: expected 70, found 60",
    add_to_a_pot_twice: "the legs of this fee",
    pay_a_low_pot_to_the_highest: "the payout is wrong",
    merge_only_some_chips: "the legs of this merge",
    merge_for_no_reason: "who merged the accounts, and why",
    pay_a_merged_account: "none for an account that was merged",
    serve_oneself_on_duty: "who served player 4",
    play_on_duty: "none while on desk duty",
    book_an_expense_as_a_cashier: "who booked money out: expected a banker, found account 4",
    take_back_a_donation_as_a_cashier: "who booked money out",
    turn_a_donation_into_chips: "the legs of this money",
    spend_by_a_negative_donation: "its amount: expected more than 0",
    donate_a_number_that_is_not_text: "its amount: expected an amount as decimal text",
    donate_in_another_currency: "its currency: expected USD, found EUR",
    bank_by_card: "its method: expected cash, found card",
    reverse_more_than_was_donated: "the amount that it undoes: expected 50, found 500",
    close_without_the_donation: "what the box should hold",
}
# With every hash recomputed, these leave a history that could have happened.
SEEN_BY_A_RECEIPT = {
    alter_a_deposit: "this entry differs",
    insert_a_deposit: "this entry differs",
    reorder_two_deposits: "this entry differs",
    remove_a_late_entry: "the export ends before this entry",
    cut_the_tail: "the export ends before this entry",
}
