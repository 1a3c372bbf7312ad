from urllib.parse import urlsplit

from bank.tables.managing import list_tables
from tests.support.club import PASSWORD, POT


def follow(visitor, words):
    links = visitor.page.document.one("main").all("a")
    return visitor.get(next(link["href"] for link in links if words in link.text))


def test_the_banker_names_who_may_sit_and_a_slip_loses_nothing(club, visit):
    ann, _, cy = (club.player(name) for name in ("Ann", "Bob Lee", "Cy"))
    club.odds(POT)
    banker = visit(club.banker)
    page = banker.press("Open the table", at="/house/tables/new", odds="1", invited="ann\n\nBob")
    assert "Nobody here is called Bob. Did you mean Bob Lee?" in page.text
    assert page.document.one("textarea").text.split() == ["ann", "Bob"]
    banker.press("Open the table", odds="1", invited="ann\r\nbob lee ")
    assert [table.seats for table in club.read(list_tables)] == [2]

    stranger = visit(cy)
    assert "For invited players" in stranger.get("/lobby").text
    assert "Play here" not in stranger.page.text
    game = visit(ann).pay().path
    assert "Cy is not one" in stranger.get(game).text
    assert "Cy is not one" in stranger.post(game, fee="10").text
    assert club.balance(cy) == 100

    follow(banker, "Who is invited")
    banker.press("Save", invited="Ann\nCy")
    stranger.press("Pay", at=game)
    assert club.balance(cy) == 90


def test_a_friends_link_survives_the_door_and_the_wait_for_chips(club, visit):
    club.table(POT, seats=4)
    host, stranger = visit(club.player("Ann")), visit(club.player("Cy"))
    host.press("Play here", at="/lobby")
    host.press("Play with friends only")
    game = host.press("Pay").path
    link = urlsplit(host.page.document.one(id="invite").one("a")["href"]).path
    code = link.rpartition("/")[2]
    assert "Ann" not in stranger.get("/lobby").text
    assert "among friends" in stranger.get(game).text
    assert code not in stranger.page.html and code not in visit(club.banker).get(game).html
    assert stranger.get(link[:-1]).status == 404

    newcomer = visit()
    newcomer.get(link)
    follow(newcomer, "Sign in")
    follow(newcomer, "Sign up")
    assert newcomer.press("Sign up", name="Di", password="246810").path == link
    assert newcomer.press("Join them").path == game
    assert "Ann is waiting for you" in newcomer.get("/lobby").text
    assert follow(newcomer, "Go there").path == game

    member = visit()
    member.get(link)
    follow(member, "sign up")
    follow(member, "Sign in")
    member.press("Sign in", name=club.player("Bob").name, password=PASSWORD)
    member.press("Join them")
    member.press("Pay")
    assert member.get(link).path == game

    late = newcomer.page
    host.press("Start now with 2", at=game)
    page = newcomer.post(late.path, fee="10")
    assert (page.path, "started without you" in page.notices) == ("/lobby", True)
