"""The address that the room is given, and the list before the doors open."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from bank.ops import computer
from bank.web.context import service

WIFI = ("Wi-Fi", "10.0.0.7", "3C-A9-F4-00-00-01")
CABLE = ("Ethernet", "192.168.1.9", "D4-BE-D9-00-00-01")
VIRTUAL = [
    ("Ethernet 2", "192.168.56.1", "0A-00-27-00-00-05"),
    ("Ethernet 3", "192.168.99.1", "0A-00-27-00-00-06"),
    ("VMware Network Adapter VMnet8", "192.168.80.1", "00-50-56-C0-00-08"),
    ("bridge100", "192.168.64.1", "3e:a6:f6:00:00:64"),
    ("Tailscale", "100.101.102.103", ""),
    ("vEthernet (WSL)", "172.20.0.1", "00-15-5D-00-00-01"),
    ("docker0", "172.17.0.1", "02:42:00:00:00:01"),
    ("lo", "127.0.0.1", ""),
]


@pytest.fixture
def connect(app, monkeypatch):
    """Gives the computer these adapters, after all the virtual ones."""
    service(app).room_port = 8000

    def connect(*real):
        listed = {
            name: [
                SimpleNamespace(family=psutil.AF_LINK, address=hardware),
                SimpleNamespace(family=socket.AF_INET, address=address),
            ]
            for name, address, hardware in [*VIRTUAL, *real]
        }
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
        states = dict.fromkeys(listed, SimpleNamespace(isup=True))
        monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
        computer._adapters.cache_clear()

    yield connect
    computer._adapters.cache_clear()


def test_the_poster_and_the_scoreboard_follow_the_network(club, visit, connect):
    banker = visit(club.banker)
    connect()
    assert "is on no network" in banker.get("/poster").text
    for adapters, address in (([CABLE], CABLE[1]), ([CABLE, WIFI], WIFI[1])):
        connect(*adapters)
        assert f"http://{address}:8000" in banker.get("/board").text
        poster = banker.get("/poster").document.one(id="poster").text
        assert f"http://{address}:8000" in poster and "has no internet" in poster


def test_the_bankers_choice_holds_while_it_is_connected(club, visit, connect):
    banker = visit(club.banker)
    connect(CABLE, WIFI)
    banker.press("Use this network", at="/poster")
    assert f"http://{CABLE[1]}:8000" in banker.get("/board").text
    connect(WIFI)
    assert f"http://{WIFI[1]}:8000" in banker.get("/board").text
    assert "no longer connected" in banker.post("/house/network", adapter=CABLE[0]).notices


def test_a_fixed_address_wins(club, app, visit, connect):
    connect(WIFI)
    service(app).address = "http://bank.example"
    assert WIFI[1] not in visit(club.banker).get("/poster").html


def test_the_list_before_the_doors_open(club, app, visit, connect):
    banker, table = visit(club.banker), club.table()
    connect(WIFI)

    def unmet():
        lines = banker.get("/house").document.one(id="readiness").all("li")
        return " ".join(line.text for line in lines if not line["class"])

    assert "No phone has reached" in unmet() and "no backup yet" in unmet()
    app.test_client().get("/", f"http://{WIFI[1]}:8000", environ_base={"REMOTE_ADDR": "10.0.0.8"})
    banker.press("Back up now", at="/house/backups")
    assert unmet().startswith("Say how many are coming")
    banker.press("Save", at="/settings", crowd="4")
    assert unmet() == ""

    connect(CABLE)
    banker.press("Save", at="/settings", crowd="5")
    assert "No phone has reached" in unmet() and "25,000 chips short" in unmet()
    club.enter(table, club.player())
    assert "Before the doors open" not in banker.get("/house").text


def test_the_list_says_when_the_address_is_not_the_one_last_played_at(club, app, visit, connect):
    banker, table, ann = visit(club.banker), club.table(), club.player()

    def from_a_phone(method, path):
        app.test_client().open(path, method=method, environ_base={"REMOTE_ADDR": "10.0.0.8"})

    def listed():
        return banker.get("/house").document.one(id="readiness").text

    connect(WIFI)
    from_a_phone("POST", f"/games/{club.offer(table, ann)}")
    assert "has changed" not in listed()
    connect(CABLE)
    from_a_phone("GET", "/")
    assert f"changed from http://{WIFI[1]}:8000 to http://{CABLE[1]}:8000" in listed()
    connect()
    assert "has changed" not in listed() and "on no network" in listed()
    connect(WIFI)
    service(app).room_port = 8001
    assert f"to http://{WIFI[1]}:8001" in listed()


def test_house_mentions_the_battery_while_it_is_in_use(club, app, visit, monkeypatch):
    banker, battery = visit(club.banker), SimpleNamespace(percent=41.6, power_plugged=False)
    service(app).stop = lambda: None
    monkeypatch.setattr(psutil, "sensors_battery", lambda: battery)
    assert "42% left" in banker.get("/house").document.one(id="battery").text
    battery.power_plugged = True
    assert not banker.get("/house").document.all(id="battery")


def test_a_night_with_only_real_dice_leads_with_the_desk_and_not_with_phones(club, visit):
    banker = visit(club.banker)
    club.table(uses_real_dice=True)
    said = banker.get("/poster").text
    assert said.index("Go to the desk") < said.index("Scan to") < said.index("Phones cannot reach")
    club.table()
    said = banker.get("/poster").text
    assert said.index("Phones cannot reach") < said.index("Scan to") < said.index("Go to the desk")
