import json

from tests.support.club import ALWAYS_TRIPLES


def asked(visitor, path):
    return json.loads(visitor.get(path).html)


def test_a_kept_receipt_is_confirmed_without_telling_any_hash(club, visit):
    ann = club.player("Ann")
    hers = visit(ann)
    first = asked(hers, "/receipt/renewal.json")["latest"]
    assert f'data-latest="{first["number"]}:{first["hash"]}"' in hers.get("/lobby").html
    club.play(club.table(), ann)
    answer = asked(hers, f"/receipt/renewal.json?kept={first['number']}:{first['hash']}")
    assert answer["is_held"] and answer["latest"]["entry"]["kind"] == "settlement"
    for number in (first["number"], 10**14):
        answer = asked(hers, f"/receipt/renewal.json?kept={number}:{'0' * 64}")
        assert (answer["is_held"], answer["restores"]) == (False, [])
    assert hers.get("/receipt/renewal.json?kept=7").status == 422
    assert hers.get("/receipt/code.svg?head=hello").status == 422


def test_a_phone_gets_its_own_entries_and_no_record_before_the_end(club, visit):
    ann, bob = club.player("Ann"), club.player("Bob")
    game = club.enter(club.table(ALWAYS_TRIPLES), ann)
    hers, path = visit(ann), f"/receipt/games/{game}.json"
    assert asked(hers, path)["record"] is None
    club.finish(game)
    answer = asked(hers, path)
    assert answer["record"] == hers.get(f"/games/{game}/record.json").html
    assert [each["entry"]["kind"] for each in answer["receipts"]] == ["fee", "settlement"]
    assert asked(visit(bob), path)["receipts"] == []


def test_the_statement_has_one_link_to_a_receipt(club, visit):
    ann = club.player("Ann")
    club.play(club.table(), ann)
    hers = visit(ann)
    assert (
        hers.get("/statement").html.partition("<main")[2].partition("</main")[0].count("/receipt")
        == 1
    )
    assert "Save it as a file" in hers.get("/receipt").html
    assert "no receipt to give" in visit(club.player("Bob", chips=0)).get("/receipt").html
