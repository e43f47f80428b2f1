import pytest

from companion.devices.phones import Phones
from companion.errors import Illegal, NotFound
from companion.store import Preferences
from tests.support.fake_table import FakeTable
from tests.support.panels import WatchedPanel
from web import create_app
from web.access import Gate
from web.routes import buttons, phones

HOST = {"Authorization": "Bearer 1234"}
TAP = {"page": "p", "tap": "t", "ms": 12.5}


@pytest.fixture
def presses():
    return []


@pytest.fixture
def app(tmp_path, presses):
    device = Phones(Preferences(tmp_path), presses.append, lambda: None, lambda: 2)
    routes = [phones.blueprint(device), buttons.blueprint(WatchedPanel(tmp_path).switchboard)]
    gate = Gate(lambda: "1234", b"secret")
    return create_app(FakeTable(), gate, routes, {Illegal: 422, NotFound: 404}, device.seat_of)


def seated(app, seat):
    phone = app.test_client()
    assert phone.post("/api/seats/take", json={"seat": seat}).status_code == 200
    return phone


def test_a_phone_buzzes_only_for_the_seat_that_it_holds(app, presses):
    phone, stranger = seated(app, 2), app.test_client()
    assert stranger.post("/api/buzz", json=TAP).status_code == 403
    assert stranger.post("/api/seats/take", json={"seat": 2}).status_code == 422
    assert phone.post("/api/buzz", json=TAP | {"seat": 1}).status_code == 403
    assert phone.post("/api/buzz", json=TAP | {"call": "red"}).status_code == 200
    assert [(press.seat, press.call) for press in presses] == [(2, "red")]


def test_a_seat_is_given_up_by_its_phone_or_freed_by_the_host(app):
    one, two = seated(app, 1), seated(app, 2)
    one.post("/api/seats/leave", json={"seat": 2})
    assert [phone.get("/api/me").json["seat"] for phone in (one, two)] == [None, 2]
    app.test_client().post("/api/seats/free", json={"seat": 2}, headers=HOST)
    assert two.post("/api/buzz", json=TAP).status_code == 403


@pytest.mark.parametrize(
    "path", ["keys", "seats/free", "buttons/map", "buttons/reset", "buttons/lamp"]
)
def test_a_seat_gives_none_of_the_hosts_powers(app, path):
    assert seated(app, 1).post(f"/api/{path}", json=TAP | {"seat": 2}).status_code == 401


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        *(("seats/take", {"seat": seat}, 400) for seat in (None, True, "1", 1.0)),
        ("seats/take", {"seat": 0}, 422),
        ("keys", TAP | {"seat": 3}, 422),
        *(("buzz", TAP | {"ms": ms}, 400) for ms in (None, True, "1", float("nan"), 1e300)),
        *(("buzz", TAP | {"call": call}, 400) for call in ([], "", "x" * 65)),
        ("ping", {"page": 1}, 400),
        ("ping", {"page": "p", "ping": "x"}, 400),
        *(("buttons/map", {"seats": seats}, 400) for seats in (1, [0], [13], [[1]], [True])),
        ("buttons/lamp", {"bank": ["gpio"], "button": 1}, 400),
        ("buttons/lamp", {"bank": "gpio", "button": 99}, 404),
    ],
)
def test_bad_requests_are_refused_in_a_line(app, presses, path, body, status):
    response = seated(app, 1).post(f"/api/{path}", json=body, headers=HOST)
    assert (response.status_code, presses) == (status, [])
    assert response.json["error"].endswith(".")
