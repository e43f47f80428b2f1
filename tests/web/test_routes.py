"""The core routes, over a table that only notes what it is asked."""

import gzip
import json

import ifaddr
import pytest
from flask import Blueprint, Flask
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fake_table import FakeTable
from web import assets, create_app, limits
from web.access import SEAT_COOKIE, Gate
from web.address import own_address

HOST = {"Authorization": "Bearer 1234"}


def client_of(table, **named):
    return create_app(table, Gate(lambda: "1234", b"secret"), **named).test_client()


@pytest.fixture
def table():
    return FakeTable()


@pytest.fixture
def client(table):
    return client_of(table, refusals={LookupError: 422}, seat_of={"token": 2}.get)


def test_each_role_gets_its_own_state(client):
    assert "places" not in client.get("/api/state").json
    assert "places" in client.get("/api/state", headers=HOST).json
    assert client.get("/api/rounds/3").json == {"number": 3, "host": False}
    assert client.get("/api/rounds/3/picture", headers=HOST).text.endswith("3, host True")
    assert client.get("/api/questions/a-1/picture", headers=HOST).text == "picture of a-1"


def test_commands_reach_the_table_with_their_rev_and_return_the_new_state(client, table):
    client.post("/api/games", json={"game": "x"}, headers=HOST)
    client.post("/api/moves?rev=1", json={"move": "pass"}, headers=HOST)
    client.post("/api/actions", json={"action": "pause"}, headers=HOST)
    assert client.post("/api/undo?rev=3", headers=HOST).json["rev"] == 4
    assert table.asked == [
        ("start", {"game": "x"}, None),
        ("move", {"move": "pass"}, 1, None),
        ("act", {"action": "pause"}, None, None),
        ("undo", 3),
    ]


def test_a_phone_acts_as_its_seat_and_gets_a_guests_state(client, table):
    client.set_cookie(SEAT_COOKIE, "token")
    assert client.get("/api/me").json == {"host": False, "seat": 2}
    assert "places" not in client.post("/api/moves", json={"move": "call"}).json
    assert table.asked == [("move", {"move": "call"}, None, 2)]


def test_a_seat_freed_in_mid_request_does_not_become_the_host(table):
    seats = iter([2, None])
    client = client_of(table, seat_of=lambda token: next(seats))
    client.set_cookie(SEAT_COOKIE, "token")
    assert client.post("/api/moves", json={"move": "end"}).status_code == 403
    assert table.asked == []


def test_the_tables_refusal_is_passed_on(client, table):
    table.refusal = IndexError("No cards are in play.")
    response = client.post("/api/undo", headers=HOST)
    assert (response.status_code, response.json) == (422, {"error": "No cards are in play."})


def test_a_fault_gives_nothing_away(client, table):
    table.refusal = RuntimeError("a secret")
    response = client.post("/api/undo", headers=HOST)
    assert response.status_code == 500
    assert "secret" not in response.json["error"]


@pytest.mark.parametrize("kind", [None, "text/plain", "application/x-www-form-urlencoded"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_program_may_send_json_as_any_type(client, table, kind, encoding):
    body = '{"players": ["Zoë"]}'.encode(encoding)
    assert client.post("/api/games", data=body, content_type=kind, headers=HOST).status_code == 200
    assert table.asked == [("start", {"players": ["Zoë"]}, None)]


BAD_BODIES = {
    "empty": (b"", "not JSON"),
    "cut short": (b'{"move": ', "not JSON"),
    "not text": (b'{"a": "\xff"}', "UTF-8"),
    "a list": (b"[]", "object"),
    "NaN": (b'{"a": NaN}', "number"),
    "infinite": (b'{"a": [1e999]}', "number"),
    "large": (b'{"a": -9007199254740993}', "number"),
    "enormous": (b'{"a": ' + b"9" * 5000 + b"}", "number"),
    "surrogate": (b'{"a": "\\ud800"}', "surrogate"),
    "surrogate key": (b'{"\\udc00": 1}', "surrogate"),
    "deep": (b'{"a":' + b"[" * 40 + b"]" * 40 + b"}", "nested"),
    "bottomless": (b"[" * 200_000, "nested"),
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_bad_json_is_refused_with_its_cause(client, table, name):
    body, cause = BAD_BODIES[name]
    response = client.post("/api/moves", data=body, headers=HOST)
    assert response.status_code == 400
    assert cause in response.json["error"]
    assert table.asked == []


def test_whatever_body_reaches_the_table_can_be_stored(client, table):
    leaves = st.none() | st.floats() | st.integers() | st.text(st.characters(), max_size=4)
    values = st.recursive(leaves, lambda inner: st.lists(inner, max_size=3), max_leaves=6)

    @given(values.map(lambda value: json.dumps({"a": value}).encode()) | st.binary())
    def check(body):
        table.asked.clear()
        status = client.post("/api/moves", data=body, headers=HOST).status_code
        assert (status, len(table.asked)) in ((200, 1), (400, 0))
        json.dumps(table.asked, allow_nan=False, ensure_ascii=False).encode()

    check()


@pytest.mark.parametrize(
    ("method", "path", "size", "status"),
    [
        ("GET", "/api/nothing", 0, 404),
        ("GET", "/nothing", 0, 404),
        ("GET", "/static/../app.py", 0, 404),
        ("GET", "/api/rounds/" + "9" * 5000, 0, 404),
        ("GET", "/api/moves", 0, 405),
        ("POST", "/api/undo?rev=", 0, 400),
        ("POST", "/api/undo?rev=²", 0, 400),
        ("POST", "/api/undo?rev=" + "9" * 5000, 0, 400),
        ("POST", "/api/moves", limits.BODY_BYTES + 1, 413),
    ],
    ids=lambda value: str(value)[:24],
)
def test_every_refusal_is_one_line_of_json(client, method, path, size, status):
    response = client.open(path, method=method, data=b" " * size, headers=HOST)
    assert response.status_code == status
    assert len(response.json["error"].splitlines()) == 1


def test_a_browser_that_loses_its_way_gets_a_page(client):
    response = client.get("/nothing", headers={"Accept": "text/html"})
    assert response.status_code == 404
    assert "Back to the table" in response.text


@pytest.mark.parametrize(
    "path", ["/", "/tv", "/api/state", "/static/icon.svg", "/static/theme.js", "/nothing"]
)
def test_security_headers(client, path):
    headers = client.get(path).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_route_must_say_who_may_use_it(table):
    careless = Blueprint("careless", __name__)
    careless.add_url_rule("/open", "door", lambda: "")
    with pytest.raises(ValueError, match=r"careless\.door"):
        client_of(table, blueprints=[careless])


def test_code_is_sent_without_comments_but_with_its_lines(tmp_path):
    (tmp_path / "a.js").write_text('// One\n  /** Two\n   * 3 */\n  go("http://a/*"); // Four\n')
    app = Flask("test", static_folder=None)
    assets.install(app, tmp_path)
    assert app.test_client().get("/static/a.js").text == '\n\n\ngo("http://a/*"); // Four\n'


def test_no_text_in_a_script_runs_over_several_lines(client):
    for path in assets.FOLDER.rglob("*.js"):
        sent = client.get(f"/static/{path.relative_to(assets.FOLDER).as_posix()}", headers=HOST)
        assert [line for line in sent.text.splitlines() if line.count("`") % 2] == []


def test_static_files_are_compressed_and_change_with_an_upgrade(tmp_path):
    def installed(text):
        (tmp_path / "a.js").write_text(text)
        app = Flask("test", static_folder=None)
        assets.install(app, tmp_path)
        return app.test_client()

    old = installed("old")
    first = old.get("/static/a.js", headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(first.data) == b"old"
    assert first.cache_control.no_cache
    cached = {"If-None-Match": first.headers["ETag"]}
    assert old.get("/static/a.js", headers=cached).status_code == 304
    assert installed("new").get("/static/a.js", headers=cached).text == "new"


@pytest.fixture
def networks(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "192.168.1.9",
        "wlan0": "10.42.0.1",
    }
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in found.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    return adapters


@pytest.mark.parametrize(
    ("asked", "phone", "url"),
    [
        ("localhost:8000", "127.0.0.1", "http://192.168.1.9:8000/"),
        ("127.0.0.1:8000", "127.0.0.1", "http://192.168.1.9:8000/"),
        ("[::1]:8000", "::1", "http://192.168.1.9:8000/"),
        ("table.local", "10.42.0.77", "http://10.42.0.1/"),
        ("10.42.0.1:81", "10.42.0.77", "http://10.42.0.1:81/"),
    ],
)
def test_phones_are_invited_by_number(client, networks, asked, phone, url):
    response = client.get("/api/join", headers={"Host": asked}, environ_base={"REMOTE_ADDR": phone})
    assert response.json == {"url": url}


def test_on_windows_the_adapter_of_wsl_is_passed_over(networks):
    networks[1].name, networks[1].nice_name = "{4D36E972}", "Hyper-V Virtual Ethernet Adapter"
    assert own_address() == "192.168.1.9"


def test_a_machine_on_no_network_has_no_address(networks):
    del networks[1:]
    assert own_address() is None
