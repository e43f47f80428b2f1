"""Pairing a camera phone with a whole table, over real TLS on loopback."""

import http.client
import json
import socket
import ssl
import time
from contextlib import closing
from datetime import UTC, datetime
from urllib.parse import urlsplit

import numpy as np
import pytest
from cryptography import x509

from companion.errors import Forbidden
from companion.serving import certificate
from companion.serving.https import Https
from companion.serving.pairing import CODE_LIFE, Pairing
from companion.testing.mjpeg import jpeg_of
from companion.testing.served import Served
from tests.support.cameras import eventually
from web import limits

FRAMES = "/api/phone/frames?page=p&sent=1"
JPEG = jpeg_of(np.zeros((16, 16, 3), np.uint8))
YEAR = 365 * 24 * 3600


class Camera:
    """It trusts the table's own certificate and no other, and checks the address in it."""

    def __init__(self, table):
        self.table, self.token = table, ""
        url = urlsplit(table.post("/api/camera/phone/code", {})["url"])
        self.name, self.code = url.hostname, url.query.removeprefix("code=")
        page = table.get(f"/phone?{url.query}", host=False).decode()
        self.port = urlsplit(page.partition('big" href="')[2].partition('"')[0]).port
        self.trust = ssl.create_default_context(cafile=table.assembly.plan.data / "certificate.pem")

    def connect(self):
        link = socket.create_connection(("127.0.0.1", self.port), 30)
        return self.trust.wrap_socket(link, server_hostname=self.name)

    def post(self, path, body=b"", **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.sock = self.connect()
            connection.request("POST", path, body, {"Camera-Token": self.token} | headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read())

    def pair(self):
        status, answer = self.post("/api/phone/pair", json.dumps({"code": self.code}))
        self.token = answer.get("token", self.token)
        return status


@pytest.fixture
def table(tmp_path):
    with Served(tmp_path) as table:
        yield table


def test_a_code_works_once_and_the_next_phone_or_the_host_ends_a_pairing(table):
    first = Camera(table)
    assert [first.post(FRAMES)[0], first.pair(), first.pair()] == [403, 200, 403]
    assert table.request("GET", f"/phone?code={first.code}", host=False)[0] == 404
    assert (first.post(FRAMES)[1]["wanted"], table.get("/api/camera")["source"]) == (True, "phone")
    table.post("/api/camera/source", {"source": "none"})
    assert first.post(FRAMES)[1]["wanted"] is False
    table.post("/api/camera/source", {"source": "phone"})

    second = Camera(table)
    assert [second.pair(), first.post(FRAMES)[0], second.post(FRAMES)[0]] == [200, 403, 200]
    third = Camera(table)
    assert table.post("/api/camera/phone/revoke")["paired"] is False
    assert [second.post(FRAMES)[0], third.pair()] == [403, 403]


def test_frames_are_held_to_their_limits_and_bad_ones_are_told_why(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FRAMES", (9, 1e-6))
    with Served(tmp_path) as table:
        phone = Camera(table)
        assert phone.post(FRAMES, **{"Content-Length": "1000000"})[0] == 403
        phone.pair()
        large = phone.post(FRAMES, **{"Content-Length": str(limits.FRAME_BYTES + 1)})
        assert large == (413, {"error": "That is too large: the limit here is 2 MB."})
        assert phone.post(FRAMES, JPEG.ljust(limits.FRAME_BYTES, b"\0"))[0] == 200
        assert phone.post(FRAMES, b"GIF89a") == (400, {"error": "A frame must be one whole JPEG."})
        for bad in ("taken=nan", "echo=1e999", "picture=1.5", "angle=", "exposure=x"):
            status, answer = phone.post(f"{FRAMES}&{bad}")
            assert (status, answer["error"].split()[0]) == (400, bad.partition("=")[0])
        assert phone.post("/api/phone/away", json.dumps({"page": "p", "why": "?"}))[0] == 400
        assert [phone.post(FRAMES)[0] for _ in range(3)] == [200, 200, 429]


def test_a_silent_or_plain_visitor_to_the_secure_port_holds_up_nobody(table):
    phone = Camera(table)
    address = ("127.0.0.1", phone.port)
    with socket.create_connection(address), socket.create_connection(address) as plain:
        plain.sendall(b"GET / HTTP/1.1\r\n\r\n")
        assert phone.pair() == 200


@pytest.mark.parametrize("name", ["certificate.pem", "camera-phone.json"])
def test_a_damaged_file_costs_only_a_new_scan(tmp_path, name):
    with Served(tmp_path) as table:
        Camera(table).pair()
    (tmp_path / name).write_bytes(b"\xff[")
    with Served(tmp_path) as table:
        assert Camera(table).pair() == 200


def test_nothing_is_opened_until_a_phone_is_wanted_and_no_secret_is_kept_in_the_open(table):
    data = table.assembly.plan.data
    assert not (data / "certificate.pem").exists()
    phone = Camera(table)
    phone.pair()
    assert phone.token not in (data / "camera-phone.json").read_text()
    assert (data / "certificate.pem").stat().st_mode & 0o077 == 0


def test_a_code_expires_but_the_one_on_show_has_half_its_life_left(tmp_path):
    pairing = Pairing(tmp_path / "pairing")
    first = pairing.code(0)
    assert pairing.code(CODE_LIFE / 2 - 1) == first != pairing.code(CODE_LIFE / 2)
    assert pairing.is_code(first, CODE_LIFE - 1)
    with pytest.raises(Forbidden, match="expired"):
        pairing.redeem(first, CODE_LIFE)
    assert not pairing.accepts("")


def test_the_certificate_is_kept_until_the_address_or_the_date_no_longer_fits(tmp_path):
    path, now = tmp_path / "certificate.pem", 1.8e9
    asked = [("10.0.0.2", 0), ("10.0.0.2", 60), ("10.42.0.1", 60), ("10.0.0.2", 60)]
    asked += [("10.0.0.2", 2 * YEAR), ("10.0.0.2", 0), ("table.local", 0), ("table.local", 0)]
    renewed = [certificate.renew(path, address, now + later) for address, later in asked]
    assert renewed == [True, False, True, False, True, True, True, False]


def test_the_phone_hears_how_much_light_to_cut_until_the_host_locks_afresh(table):
    phone = Camera(table)
    phone.pair()
    source = table.assembly.reader.choice.feed.source
    source.stops, source.exposure = 2, "locked"
    eventually(lambda: phone.post(FRAMES)[1]["stops"] == 2)
    table.post("/api/camera/lock", {})
    eventually(lambda: phone.post(FRAMES)[1]["stops"] == 0)


def test_the_certificate_is_dated_by_the_hosts_clock_and_not_the_tables(table, tmp_path):
    then = time.time() + 10 * YEAR
    table.post("/api/camera/phone/code", {"now": then * 1000})
    made = x509.load_pem_x509_certificate((tmp_path / "certificate.pem").read_bytes())
    assert made.not_valid_before_utc < datetime.fromtimestamp(then, UTC) < made.not_valid_after_utc


def test_a_port_that_is_taken_gives_way_to_another(table, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other_table:
        taken = other_table.getsockname()[1]
        https = Https(tmp_path / "other.pem", table.assembly.server.listen_securely, 0)
        port = https.open("127.0.0.1", time.time(), last_port=taken)
    trust = ssl.create_default_context(cafile=tmp_path / "other.pem")
    link = socket.create_connection(("127.0.0.1", port), 30)
    with trust.wrap_socket(link, server_hostname="127.0.0.1") as secure:
        assert (port != taken, secure.version()) == (True, "TLSv1.3")
