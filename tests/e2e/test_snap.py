"""Snap over a real stream, with mock pins and Chromium."""

import re

from playwright.sync_api import expect

from companion.demo import DrawnTable, gestures, playing_cards
from companion.demo.stage import FRAMES_A_SECOND, until
from companion.testing import film
from companion.testing.mjpeg import MjpegServer, jpeg_of
from companion.testing.served import Served
from tests.support.browser import check_accessible
from tests.support.illustrations import illustration
from tests.support.pages import button, check_fits, choose, dialog, from_menu, headline
from tests.support.shared import SHARED, needs_shared
from tests.support.stage import FilmClock, StreamStage
from tests.support.teaching import press


class Clip:
    """Stands in for a drawn table."""

    def __init__(self, clip):
        self._frames, self._fps = list(film.frames(SHARED / "film" / clip["file"])), clip["fps"]
        self.at = 0.0

    def frame(self):
        return self._frames[min(round(self.at * self._fps), len(self._frames) - 1)]

    def play_to(self, seconds):
        while self.at < seconds:
            self.at += 1 / FRAMES_A_SECOND
            yield


@needs_shared
def test_on_real_film_a_press_before_the_second_six_is_wrong_and_one_after_it_wins(
    screens, tmp_path, monkeypatch
):
    (clip,) = (one for one in film.clips(SHARED / "film") if one["file"] == "two-sixes.mp4")
    clock, reel = FilmClock(monkeypatch), Clip(clip)
    with MjpegServer() as stream, Served(tmp_path, camera=stream.url) as table:
        stream.show(reel.frame())
        table.start("snap", rule="pair")
        phone = screens.phone(table.port)
        stage = StreamStage(table, stream, table=reel, clock=clock)

        def script():
            yield from reel.play_to(2.3)
            stage.press(1)
            yield from reel.play_to(5.4)
            assert stage.shown()["scores"] == [-1, 0]
            assert stage.shown()["view"]["last"]["cards"] == ["6s"]
            stage.press(2)
            yield from reel.play_to(5.8)

        stage.run(script())
        assert [(m["seat"], m["cards"], m["by"]) for m in table.record()] == [
            (1, ["6s"], "camera"),
            (2, ["6s", "6s"], "camera"),
        ]
        expect(headline(phone)).to_contain_text("Bo was right: 6 of spades and 6 of spades.")
        expect(phone.locator(".snap-judged .snap-card")).to_have_count(2)
        button(phone, "Replay round 2", exact=False).click()
        phone.wait_for_function("() => document.querySelector('dialog img')?.naturalWidth > 0")
        check_accessible(phone)
        phone.close()


def test_the_host_judges_a_frozen_picture_and_alone_decides_who_sees_it(
    screens, tmp_path, monkeypatch
):
    clock, drawn = FilmClock(monkeypatch), DrawnTable(size=(640, 360))
    for number, name in enumerate(("owl", "fox")):
        drawn.put(illustration(name, 160, 160), (0.38 + 0.24 * number, 0.5), 0.2)
    screens.allow("/api/camera/picture")
    with MjpegServer() as stream, Served(tmp_path, camera=stream.url) as table:
        stream.show(drawn.frame())
        game = table.start("snap", to=1)["id"]
        host, tv = screens.phone(table.port, pin=table.pin), screens.tv(table.port)
        stage = StreamStage(table, stream, table=drawn, clock=clock)

        def slap():
            yield from gestures.wait(16)
            stage.press(2)

        stage.run(gestures.wait(8))
        stage.run(gestures.together(gestures.hover(drawn, (0.5, 0.5), 14), slap()))
        frozen = stage.shown()["frozen"]
        key, frames = frozen["key"], range(len(frozen["ms"]))
        assert -1400 < frozen["ms"][key] < -600

        def open_to_guests():
            asked = table.state()["questions"]
            paths = [f"/api/frozen/{frozen['id']}/{frame}" for frame in frames]
            paths += ["/api/rounds/1/picture", f"/api/games/{game}/rounds/1/picture"]
            paths += [f"/api/questions/{question['id']}/picture" for question in asked]
            return [path for path in paths if table.request("GET", path, host=False)[0] == 200]

        expect(host.get_by_role("heading", name="Was Bo right?")).to_be_visible()
        expect(host.locator(".answers button")).to_contain_text(["Wrong", "Right"])
        expect(headline(tv)).to_contain_text("Bo")
        assert (open_to_guests(), table.state(host=False)["frozen"]) == ([], None)
        check_accessible(host)

        press(host, "Show all")
        expect(tv.locator(".frozen img")).to_have_attribute(
            "src", f"/api/frozen/{frozen['id']}/{key}"
        )
        press(host, "A moment later")
        later = f"/api/frozen/{frozen['id']}/{key + 1}"
        expect(tv.locator(".frozen img")).to_have_attribute("src", later)
        tv.wait_for_function("() => document.querySelector('.frozen img').complete")
        assert open_to_guests() == [later]
        check_fits(tv)
        press(host, "Hide")
        expect(tv.locator(".frozen")).to_have_count(0)

        press(host, "Right")
        assert table.until(lambda state: state["over"])["winners"] == [2]
        table.assembly.store.settle()
        assert table.get("/api/rounds/1/picture").startswith(b"\xff\xd8")
        assert open_to_guests() == []
        press(host, "How to play")
        expect(dialog(host)).to_contain_text("A wrong call costs 1 point.")
        host.close()
        tv.close()


def test_a_named_deck_is_taught_on_the_page_and_plays_halli_galli(screens, tmp_path, monkeypatch):
    clock, drawn = FilmClock(monkeypatch), DrawnTable(size=(960, 540))
    labels = ["lime-2", "plum-4", "lime-3"]
    for number, label in enumerate(labels):
        drawn.put(illustration(label, 160, 224), (0.3 + 0.2 * number, 0.5), 0.12, number * 3)
    screens.allow("/api/camera/picture")
    with MjpegServer() as stream, Served(tmp_path, camera=stream.url) as table:
        stream.show(drawn.frame())
        page = screens.phone(table.port, "/teach", pin=table.pin)
        press(page, "New deck")
        page.get_by_label("Its name").fill("Fruit / früit")
        press(page, "Make the deck")
        expect(button(page, "Fruit / früit")).to_have_attribute("aria-pressed", "true")
        press(page, "Freeze the picture")
        press(page, "Name them in order")
        page.get_by_label("Their names").fill(", ".join(labels))
        press(page, "Teach 3 cards")
        press(page, "Save and use")
        expect(page.get_by_text("taught from 3 cards")).to_be_visible()

        page.goto("/#new/snap")
        page.get_by_role("combobox", name="Rule").select_option("five")
        page.get_by_label("Deck").select_option("Fruit / früit")
        choose(page, "Start")
        table.until(lambda state: state["game"] == "snap")
        stage = StreamStage(table, stream, table=drawn, clock=clock)

        def script():
            yield from gestures.wait(4)
            stage.press(1)
            yield from until(lambda: stage.shown()["moves"])

        stage.run(script())
        assert sorted(table.record()[0]["cards"]) == sorted(labels)
        expect(headline(page)).to_contain_text("Player 1 was right")
        from_menu(page, "Enter a call")
        choose(page, "Player 2 was wrong")
        assert table.until(lambda state: state["moves"] == 2)["scores"] == [1, -1]
        press(page, "How to play")
        page.close()


def test_an_unusual_pack_is_taught_a_suit_at_a_time_with_its_back(screens, tmp_path):
    drawn = DrawnTable(size=(640, 360))
    faces = [*(illustration(f"{rank}h", 160, 224) for rank in "a2"), playing_cards.back(160)]
    for number, face in enumerate(faces):
        drawn.put(face, (0.25 + 0.25 * number, 0.5), 0.16)
    photo = {"name": "hearts.jpg", "mimeType": "image/jpeg", "buffer": jpeg_of(drawn.frame())}
    screens.allow("/api/camera/picture")
    with Served(tmp_path) as table:
        page = screens.phone(table.port, "/teach#snap", pin=table.pin)
        page.locator("#shutter input[type=file]").last.set_input_files(photo)
        press(page, "Name them in order")
        press(page, "Hearts")
        expect(page.get_by_label("Their names")).to_have_value(re.compile("^ah, 2h, "))
        page.get_by_label("Their names").fill("ah, 2h, back")
        press(page, "Teach 3 cards")
        press(page, "Save and use")
        expect(page.get_by_text("taught from 3 cards")).to_be_visible()
        deck = table.get("/api/decks/snap")
        assert deck["builtin"] == "playing-cards"
        assert [example["shows"] for example in deck["examples"]] == [["ah"], ["2h"], ["back"]]
        page.close()
