"""What each release wrote still opens, and what it offered is still there."""

import copy
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from bank.accounts import Role
from bank.accounts.membership import erase
from bank.accounts.people import account_named, add_account
from bank.accounts.person import Person
from bank.audit.database import audit
from bank.cli import main
from bank.ledger.journal import head
from bank.members.enrolling import erased_since_an_import, recent_imports
from bank.reports.balances import trial_balance
from bank.web import create_app
from bank.web.context import service
from tests.released.narrowing import breaks
from tests.released.surface import commands, python_names, routes
from tests.support.club import START
from tests.support.databases import environment_for
from tests.support.visiting import Visitor

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))
assert RELEASES


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def app(release, tmp_path):
    shutil.copy(release / "bank.db", tmp_path / "hooligan.db")
    app = create_app(tmp_path, clock=lambda: START)
    yield app
    service(app).store.engine.dispose()


def kept(release, name):
    return json.loads((release / f"{name}.json").read_text("utf-8"))


def hooligan(*arguments, environment=None):
    result = CliRunner(env=environment).invoke(main, [str(each) for each in arguments])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_its_bank_opens_whole_and_its_running_game_goes_on(release, app):
    facts, store = kept(release, "facts"), service(app).store
    with store.read() as session:
        assert "{}:{}".format(*head(session)) == facts["head"]
        assert trial_balance(session) == facts["balances"]
    client, bearer = app.test_client(), {"Authorization": f"Bearer {facts['token']}"}
    game = client.get(f"/api/v1/games/{facts['running_game']}", headers=bearer).json
    assert game["seats"][0]["dice"] == facts["its_dice"]
    while moves := game["seats"][0]["legal_moves"]:
        move = {"step": game["seats"][0]["step"], "move": moves[0]}
        game = client.post(f"/api/v1/games/{game['id']}/moves", json=move, headers=bearer).json
    assert game["status"] == "settled"
    banker = Visitor(client)
    banker.sign_in("Banker")
    for page in ("/journal", "/audit/staff", "/audit/luck", "/nights/1", "/games/1/replay"):
        assert (banker.get(page).status, banker.page.path) == (200, page)
    with store.read() as session:
        assert audit(session).is_sound


@pytest.mark.parametrize("release", RELEASES[:2], ids=["1.0.0", "1.1.0"])
def test_its_players_may_have_been_imported_so_an_erasure_counts(app):
    def erase_someone(session):
        before, banker = erased_since_an_import(session), account_named(session, "Banker")
        gone = add_account(session, "Gone Soon", Role.PLAYER, None, None, START)
        erase(session, gone.id, Person.of(banker), START)
        return erased_since_an_import(session) - before, recent_imports(session, START)

    assert service(app).store.write(erase_someone) == (1, [])


def test_its_backup_restores_and_still_honours_its_receipt(release, url, tmp_path):
    here, journal = environment_for(url), tmp_path / "journal.jsonl"
    hooligan("restore", release / "bank.db", environment=here)
    hooligan("export", "--format", "journal", "--output", journal, environment=here)
    hooligan("verify", journal, "--receipt", release / "receipt.json")


@pytest.mark.parametrize("release", [each for each in RELEASES if (each / "backups").exists()])
def test_its_folder_of_backups_restores_with_the_latest_changes(release, url, tmp_path):
    here, journal = environment_for(url), tmp_path / "journal.jsonl"
    folder = shutil.copytree(release / "backups", tmp_path / "stick")
    assert sorted(path.suffix for path in folder.iterdir()) == [".changes", ".db"]
    hooligan("restore", folder, environment=here)
    hooligan("export", "--format", "journal", "--output", journal, environment=here)
    hooligan("verify", journal, "--head", kept(release, "facts")["head"])


def test_its_files_verify(release):
    facts = kept(release, "facts")
    witnesses = ["--receipt", release / "receipt.json", "--head", facts["head"]]
    hooligan("verify", release / "journal.jsonl", *witnesses)
    hooligan("verify", release / "record.json")
    priced = json.loads(hooligan("odds", release / "odds.toml", "--json"))
    assert priced["best_return"] == pytest.approx(facts["best_return"], abs=1e-9)


def test_no_command_name_or_route_has_gone(release, app):
    today = {"commands": commands(), "python": python_names(), "routes": routes(app)}
    for part, promised in kept(release, "surface").items():
        assert sorted(set(promised) - set(today[part])) == []


def test_no_operation_has_gone_or_narrowed(release, app):
    today = app.test_client().get("/api/v1/openapi.json").json
    promised = kept(release, "openapi")
    # The one exception: a seat's fee is null for those who may not see the game's stakes.
    seat = promised["components"]["schemas"]["Seat"]["properties"]
    if release.name.startswith("1."):
        seat["fee"] = {"anyOf": [seat["fee"], {"type": "null"}]}
    assert list(breaks(promised, today)) == []


@pytest.mark.parametrize(
    ("schema", "change", "is_break"),
    [
        ("EntryBody", lambda it: it["properties"]["fee"].update(maximum=100), True),
        ("EntryBody", lambda it: it["properties"]["fee"].update(type="string"), True),
        ("EntryBody", lambda it: it["properties"]["seed"]["anyOf"].pop(), True),
        ("EntryBody", lambda it: it["properties"].pop("seed"), True),
        ("EntryBody", lambda it: it["required"].append("seed"), True),
        ("Pace", lambda it: it["enum"].pop(), True),
        ("Seat", lambda it: it["properties"].pop("step"), True),
        ("Seat", lambda it: it["required"].remove("step"), True),
        ("EntryBody", lambda it: it["properties"].update(tip={"type": "integer"}), False),
        ("EntryBody", lambda it: it["properties"]["fee"].pop("maximum"), False),
        ("Seat", lambda it: it["properties"].update(mood={"type": "string"}), False),
    ],
)
def test_narrowing_is_told_from_widening(schema, change, is_break):
    old = kept(RELEASES[0], "openapi")
    new = copy.deepcopy(old)
    change(new["components"]["schemas"][schema])
    assert bool(list(breaks(old, new))) is is_break


def test_a_missing_operation_is_noticed():
    old = kept(RELEASES[0], "openapi")
    assert all("it is gone" in fault for fault in breaks(old, old | {"paths": {}}))
    assert len(list(breaks(old, old | {"paths": {}}))) > 30
