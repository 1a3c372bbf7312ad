"""The same journals, receipts and heads go through both checkers, which must agree."""

import json
from decimal import Decimal
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from bank.audit.checker import Checker
from bank.audit.receipts import receipt_for
from bank.audit.report import MOST_FINDINGS, key_fingerprint
from bank.cashier.joining import join
from bank.cashier.merging import merge
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method
from bank.cli import main
from bank.fairness import canonical
from bank.ledger import EntryKind
from bank.ledger.journal import head
from bank.members.enrolling import enrol, take_back
from bank.members.reviewing import Member
from bank.nights.cash_box import get_night, summarise_night
from bank.ops.startup import open_store
from bank.reports.periods import summarise
from bank.store.engine import sqlite_url
from bank.store.settings import Chips, change_settings
from tests.audit import forging
from tests.audit.forging import first, lines_of, rechain, text_of
from tests.audit.night import JACKPOT, correct, play_a_night, score, seat_for_real_dice
from tests.cashier.test_other_money import play_for_fun_with_a_jar
from tests.checker.conftest import FOLDER, SCRIPTS
from tests.checker.journal_edits import edit_at_random, move_chips, rehash, renumber
from tests.support.club import START, Club

RELEASES = sorted(Path(__file__).parents[1].glob("released/*/journal.jsonl"))
VERDICTS = ("sound", "unsound", "unreadable")
RANDOM_EDITS = 300
CHECK = """async ([text, kept]) => {
  try {
    const reading = Journal.begin(kept.map(Receipts.numberOf));
    text.split("\\n").forEach((line) => reading.add(line));
    const report = reading.finish();
    for (const each of kept) {
      const check = typeof each === "string" ? Receipts.checkHead : Receipts.check;
      const { findings, unchecked } = await check(each, report);
      report.findings.push(...findings);
      report.unchecked.push(...unchecked);
    }
    return JSON.stringify({ ...report, verdict: report.findings.length ? "unsound" : "sound" });
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return JSON.stringify({ verdict: "unreadable", findings: [error.message] });
  }
}"""


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    club = Club(open_store(sqlite_url(tmp_path_factory.mktemp("night")), START))
    play_a_night(club)
    last = club.read(head)[0]
    yield SimpleNamespace(
        club=club, export=forging.exported(club), receipt=club.read(receipt_for, last), last=last
    )
    club.store.engine.dispose()


@pytest.fixture(scope="module")
def secure(chromium):
    """A page from a file has WebCrypto. The shared blank one, like plain http, has none."""
    page = chromium.new_page()
    page.goto((FOLDER / "unreadable.js").as_uri())
    for name in SCRIPTS.split():
        page.add_script_tag(path=FOLDER / f"{name}.js")
    yield page
    page.close()


def ask(page, export, *kept):
    return json.loads(page.evaluate(CHECK, [export.decode(), list(kept)]))


@pytest.fixture
def both(secure, tmp_path):
    """The browser's report, once `hooligan verify` has given the same verdict."""

    def run(export, *kept, about=None):
        (path := tmp_path / "books").write_bytes(export)
        arguments = ["verify", str(path)]
        for number, each in enumerate(kept):
            (path := tmp_path / f"{number}.json").write_text(json.dumps(each))
            arguments += ["--head", each] if isinstance(each, str) else ["--receipt", str(path)]
        result = CliRunner(catch_exceptions=False).invoke(main, arguments)
        report = ask(secure, export, *kept)
        assert report["verdict"] == VERDICTS[result.exit_code], (
            f"{about}\n{report['findings'][:3]}\n{result.output}"
        )
        return SimpleNamespace(**report, told=" ".join(report["findings"]))

    return run


def head_of(receipt):
    return f"{receipt['number']}:{receipt['hash']}"


def signed_head_of(receipt):
    return f"{head_of(receipt)}:{receipt['signature']}"


def test_the_browser_has_a_rule_for_every_kind_of_entry(checker):
    assert sorted(checker.evaluate("[...Entries.keys()]")) == sorted(EntryKind)


def test_an_honest_night_is_sound_but_for_its_real_dice(honest, both):
    receipt = honest.receipt
    typed = " ".join(head_of(receipt).upper())
    report = both(honest.export, receipt, typed, signed_head_of(receipt))
    assert report.verdict == "sound"
    assert (report.entries, report.games, report.realDiceGames) == (honest.last, 17, 5)
    assert report.head == {"number": honest.last, "hash": receipt["hash"]}
    assert report.fingerprint == key_fingerprint(receipt["public_key"])
    assert [sentence[:21] for sentence in report.unchecked] == ["In 6 games: Real dice"]


@pytest.mark.parametrize("chips", Chips)
def test_an_import_that_was_taken_back_is_sound(tmp_path, both, chips):
    club = Club(open_store(sqlite_url(tmp_path), START))
    club.do(change_settings, chips=chips, welcome_chips=100)
    members = [Member(1, "Ann", 50), Member(2, "Bo", 20, Method.CARD), Member(3, "Cy")]
    club.do(enrol, members, Method.CASH, club.banker, club.now)
    club.do(take_back, 1, club.banker, club.now)
    assert both(forging.exported(club)).verdict == "sound"
    club.store.engine.dispose()


def test_a_night_of_play_chips_must_count_the_cash_that_it_took(tmp_path, both):
    club = Club(open_store(sqlite_url(tmp_path), START), bankroll=0)
    play_for_fun_with_a_jar(club)
    export = forging.exported(club)
    club.store.engine.dispose()
    assert [night["currency"] for night in both(export).nights] == [None, "USD", "USD"]
    for kind, change in (("money", {"method": "cash"}), ("difference", {"over": "-1"})):
        first(lines := lines_of(export), kind)["entry"]["data"] |= change
        rehash(lines)
        assert both(text_of(lines)).verdict == "unsound", kind


def test_a_game_is_corrected_after_its_player_was_merged_twice(tmp_path, both):
    club = Club(open_store(sqlite_url(tmp_path), START))
    ann, annie, anne, bob = (club.player(name) for name in ("Ann", "Annie", "Anne", "Bob"))
    game = score(club, seat_for_real_dice(club, JACKPOT, ann, bob), 4, 4)
    for old, kept in ((ann, annie), (annie, anne)):
        club.do(merge, old.id, kept.id, "The same person", club.banker, START)
    correct(club, game, 6)
    assert club.balance(anne) == 300 - 10 + 15 + 101 + 8
    assert both(forging.exported(club)).verdict == "sound"
    club.store.engine.dispose()


def test_a_merge_that_takes_back_starting_chips_is_sound(tmp_path, both):
    club = Club(open_store(sqlite_url(tmp_path), START), bankroll=0)
    club.do(revise_settings, {"chips": "play", "welcome_chips": 100}, club.banker, START)
    ann, annie = (club.do(join, name, None, START) for name in ("Ann", "Annie"))
    club.do(merge, annie.id, ann.id, "Signed up twice", club.banker, START, take_back=100)
    assert club.balance(ann) == 100
    assert both(forging.exported(club)).verdict == "sound"
    club.store.engine.dispose()


def printed(summary):
    closing = summary.closing
    flows = {method: summary.flow(method) for method in ("cash", "card", "free")}
    return {
        "in": summary.flow().taken_in,
        "out": summary.flow().paid_out,
        "methods": {
            way: {"in": flow.taken_in, "out": flow.paid_out} for way, flow in flows.items()
        },
        "games": summary.games,
        "fees": summary.fees,
        "payouts": summary.payouts,
        "intoJackpots": summary.into_jackpots,
        "result": summary.result,
        "differences": summary.differences,
        "house": closing.house,
        "players": closing.with_players,
        "jackpots": closing.in_jackpots,
        "issued": closing.issued,
    }


def test_the_figures_are_those_of_the_printed_reports(honest, both):
    club, report = honest.club, both(honest.export)
    whole = club.read(summarise, 0, honest.last)
    assert printed(whole).items() <= report.chips.items()
    assert report.chips["escrow"] + report.chips["held"] == whole.closing.in_games
    assert [night["number"] for night in report.nights] == [1, 2]
    for night, over in zip(report.nights, ("-7", "0.20"), strict=True):
        summary = club.read(summarise_night, club.read(get_night, night["number"]))
        assert printed(summary).items() <= night.items()
        assert night["head"] == {"number": summary.last.number, "hash": summary.last.hash}
        assert Decimal(night["box"]["counted"]) == Decimal(summary.last.data["counted"])
        assert night["box"]["over"] == over


@pytest.mark.parametrize("journal", RELEASES, ids=lambda path: path.parent.name)
def test_each_release_is_sound(both, journal):
    receipt = json.loads(journal.with_name("receipt.json").read_text("utf-8"))
    assert both(journal.read_bytes(), receipt).verdict == "sound"


def test_every_forgery_is_found_with_or_without_new_hashes(honest, both):
    believable = [*forging.SEEN_BY_A_RECEIPT, forging.change_the_key]
    for forgery in (*forging.SEEN_BY_THE_REPLAY, forging.remove_a_fee, *believable):
        forgery(lines := lines_of(honest.export))
        due = "sound" if forgery is forging.cut_the_tail else "unsound"
        assert both(text_of(lines), about=forgery).verdict == due, forgery
        rechain(lines)
        due = "sound" if forgery in believable else "unsound"
        assert both(text_of(lines), about=forgery).verdict == due, forgery
        if forgery in believable:
            for kept in honest.receipt, head_of(honest.receipt), signed_head_of(honest.receipt):
                assert both(text_of(lines), kept, about=forgery).verdict == "unsound", forgery


@pytest.mark.parametrize("kind", EntryKind)
def test_no_kind_may_move_a_stray_chip(honest, both, kind):
    lines = lines_of(honest.export)
    line = first(lines, kind)
    move_chips(line["entry"], "cash", "player:9", 1)
    rehash(lines := lines[: line["entry"]["number"]])
    assert "For player 9 it should have no line, but has +1." in both(text_of(lines)).told


def test_random_edits_get_the_same_verdict(honest, both):
    verdicts = set()
    for seed in range(RANDOM_EDITS):
        done = edit_at_random(Random(seed), lines := lines_of(honest.export))
        verdicts.add(both(text_of(lines), about=f"seed {seed}: {done}").verdict)
    assert verdicts == set(VERDICTS)


@pytest.mark.parametrize(
    ("kind", "part", "change"),
    [
        ("deposit", lambda line: line["entry"], {"kind": "gift"}),
        ("opened", lambda line: line["entry"]["data"], {"format": 2}),
        ("odds", lambda line: line["entry"]["data"]["document"]["rules"], {"wild_ones": True}),
        ("settlement", lambda line: line["record"], {"format": 2}),
    ],
)
def test_what_a_later_release_wrote_is_unreadable_and_hides_no_finding(
    honest, both, kind, part, change
):
    lines = lines_of(honest.export)
    part(first(lines, kind)).update(change)
    assert both(text_of(lines)).verdict == "unsound"
    rehash(lines)
    report = both(text_of(lines))
    assert (report.verdict, "newer checker" in report.told) == ("unreadable", True)


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("opened", {"format": True}),
        ("settlement", {"table": True}),
        ("void", {"jackpot_winners": []}),
        ("chips", {"currency": 5}),
        ("fee", {"seed_hash": 5}),
    ],
)
def test_data_of_the_wrong_type_is_found_in_its_own_entry(honest, both, kind, change):
    lines = lines_of(honest.export)
    entry = first(lines, kind)["entry"]
    entry["data"] |= change
    rehash(lines := lines[: entry["number"]])
    assert both(text_of(lines)).verdict == "unsound"


@pytest.mark.parametrize(
    ("over", "value", "chips"),
    [("0.25", "0.1", 2), ("0.35", "0.1", 4), ("-0.25", "0.1", -2), ("-1", "0.03", -33)],
)
def test_a_difference_is_rounded_exactly(honest, both, over, value, chips):
    lines = lines_of(honest.export)
    terms, difference = first(lines[::-1], "chips"), first(lines, "difference")
    terms["entry"]["data"]["chip_value"] = value
    difference["entry"]["data"]["over"] = over
    difference["entry"]["legs"] = [["house", chips], ["cash", -chips]]
    rehash(lines := lines[: difference["entry"]["number"]])
    assert both(text_of(lines)).verdict == "sound"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"scribble\n", "Line 3 is damaged"),
        (b'{"entry": {"ac', "cut short in line 3"),
        (b'{"entry": {"a": "\\ud800"}, "hash": ""}\n', "Line 3 is damaged"),
        (b"[]\n", "Line 3 is not an entry"),
        (b'{"entry": {}, "hash": 7}\n', "Line 3 is not an entry"),
        (b'{"entry": {}, "hash": "", "note": "x"}\n', "The note in line 3"),
        (b'{"hash": "", "entry": {"a": ' + b"[" * 500 + b"]" * 500 + b"}}\n", "nested too deeply"),
        (b"x" * 2 * 2**20 + b"\n", "2 MB is the most"),
    ],
    ids=range(8),
)
def test_a_malformed_line_is_named(honest, both, line, cause):
    report = both(b"\n".join([*honest.export.splitlines()[:2], line]))
    assert (report.verdict, cause in report.told) == ("unreadable", True)


def test_spacing_and_order_do_not_matter_but_a_decimal_point_does(honest, both):
    lines = (json.dumps(dict(reversed(line.items()))) for line in lines_of(honest.export))
    assert both(("\r\n" + "\r\n \r\n".join(lines)).encode()).verdict == "sound"
    assert both(honest.export.replace(b'"number":3,', b'"number":3.0,')).verdict == "unsound"


def test_findings_are_capped_but_all_counted(honest, both):
    report = both(b'{"entry": {}, "hash": ""}\n' * 200)
    assert len(report.findings) == MOST_FINDINGS < report.findingCount


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"number": 3}, "forged or altered"),
        ({"hash": "0" * 64}, "forged or altered"),
        ({"public_key": "ab" * 32}, "forged or altered"),
        ({"public_key": "no hex"}, "forged or altered"),
        ({"signature": "00" * 64}, "forged or altered"),
        ({"signature": ""}, "forged or altered"),
        ({"entry": {"legs": [["player:2", 1000]]}}, "forged or altered"),
        ({"owed": 1000}, "forged or altered"),
        ({"number": "3"}, "not a whole receipt"),
        ({"format": 2}, "newer checker"),
    ],
)
def test_an_altered_receipt_is_not_held_against_the_bank(honest, both, change, told):
    assert told in both(honest.export, honest.receipt | change).told


def test_a_wrong_head_or_another_banks_receipt_is_named(honest, both):
    other = json.loads(RELEASES[0].with_name("receipt.json").read_text("utf-8"))
    assert "signed by another bank" in both(honest.export, other).told
    assert "could also be mistyped" in both(honest.export, head_of(other)).told
    assert "not signed with this journal's key" in both(honest.export, signed_head_of(other)).told
    assert both(honest.export, "3:abc").verdict == "unreadable"


def test_a_restore_is_named_only_for_what_it_could_have_lost(honest, both):
    lines = lines_of(honest.export)
    lines[20:] = [first(lines, "restore")]
    renumber(lines)
    rechain(lines)
    kept, lost = (honest.club.read(receipt_for, number) for number in (20, 21))
    assert both(text_of(lines), kept).verdict == "sound"
    for each in lost, head_of(lost), honest.receipt:
        assert "dropped whatever had followed entry 20" in both(text_of(lines), each).told
    assert "restored" not in both(text_of(lines), f"20:{'0' * 64}").told


def test_without_webcrypto_all_but_the_signature_is_checked(honest, checker):
    assert not checker.evaluate("Boolean(crypto.subtle)")
    cut = text_of(lines_of(honest.export)[:-1])
    for kept in honest.receipt, signed_head_of(honest.receipt):
        report = ask(checker, honest.export, kept)
        assert report["verdict"] == "sound"
        assert "cannot check signatures" in report["unchecked"][-1]
        assert "ends before that entry" in ask(checker, cut, kept)["findings"][0]
    altered = honest.receipt | {"entry": {}}
    assert "forged or altered" in ask(checker, honest.export, altered)["findings"][0]


@pytest.mark.parametrize("kind", ["deposit", "withdrawal"])
def test_both_refuse_a_transfer_that_claims_to_correct_another(secure, honest, kind):
    lines = lines_of(honest.export)
    plain = first(lines, kind)["entry"]["number"]
    entries = (line["entry"] for line in lines if line["entry"]["kind"] == kind)
    next(each for each in entries if "corrects" in each["data"])["data"]["corrects"] = plain
    rechain(lines)
    (found,) = ask(secure, text_of(lines))["findings"]
    assert f"Entry {plain} is said to be corrected" in str(found)
    checker = Checker(books_only=True)
    for line in lines:
        checker.check(canonical(line["entry"]), line["hash"], None)
    (found,) = checker.report().findings
    assert f"corrected entry {plain}" in str(found)
