"""The camera phone's choices, with a made-up clock, link and camera."""

from itertools import pairwise

from tests.support.browser import serving
from tests.support.fake_table import FakeTable
from web import create_app
from web.access import Gate

# Five seconds of frames, 30 a second. Gives each message's time, size and fellows in flight.
SEND = """async ({ moving, trip, perPicture = 0, dropout = [0, 0], rest = 9e9, ...more }) => {
    const [period, ...phases] = more.frames ?? [33, 0];
    const { sender } = await import("/static/phone/sender.js");
    let [time, held, waiting] = [0, 0, []];
    const sent = [];
    const film = {
        hold: () => ({ columns: 1, sums: [moving ? Math.min(time, rest) * 100 : 0] }),
        jpeg: (quality) => ({ quality }),
    };
    const post = (message, jpeg) => new Promise((resolve) => {
        const [age, others] = [time - message.taken, waiting.length];
        sent.push({ time, age, others, quality: jpeg?.quality });
        if (jpeg) held = message.picture;
        const due = time + trip + (jpeg ? perPicture : 0);
        const at = due > dropout[0] && due < dropout[1] ? dropout[1] : due;
        waiting.push({ at, answer: () => resolve({ at, held, wanted: true }) });
    });
    const onFrame = sender(film, post, () => time);
    for (; time < 8000; time++) {
        const due = waiting.filter(({ at }) => at <= time);
        waiting = waiting.filter(({ at }) => at > time);
        for (const { answer } of due) await answer();
        if (phases.includes(time % period)) onFrame(time);
    }
    return sent.filter((message) => message.time >= 3000);
}"""

# A camera on which each named lock takes, and changes the picture's level or sharpness so much.
LOCK = """async (effects) => {
    const { lock } = await import("/static/phone/locking.js");
    const settings = { exposureTime: 100, iso: 400 };
    const ways = Object.keys(effects).map((mode) => [mode, ["continuous", "manual"]]);
    const track = {
        getCapabilities: () => Object.fromEntries(ways),
        getSettings: () => settings,
        applyConstraints: async ({ advanced }) => Object.assign(settings, ...advanced),
    };
    const effect = (mode) => (settings[mode] === "manual" ? effects[mode] : 1);
    const measure = () => ({ colour: [effect("exposureMode")], sharpness: effect("focusMode") });
    const exposure = await lock(track, measure, async () => {});
    return [exposure, Object.keys(effects).filter((mode) => settings[mode] === "manual")];
}"""


DARKEN = """async (stops) => {
    const { darken } = await import("/static/phone/locking.js");
    const settings = { exposureTime: 300, iso: 400 };
    const track = {
        getCapabilities: () => ({ exposureTime: { min: 1 }, iso: { min: 100 } }),
        applyConstraints: async ({ advanced }) => Object.assign(settings, ...advanced),
    };
    await darken(track, { ...settings }, stops);
    return [settings.iso, settings.exposureTime];
}"""


def test_what_the_page_sends_and_locks(screens):
    with serving(create_app(FakeTable(), Gate(lambda: "1234", b"secret"))) as port:
        page = screens.phone(port, "/api/me")
        screens.allow("404")  # Its icon.

        def sent(**link):
            return page.evaluate(SEND, link)

        def longest_gap(messages):
            return max(b["time"] - a["time"] for a, b in pairwise(messages))

        lively, still = sent(moving=True, trip=10), sent(moving=False, trip=10)
        assert 95 <= len(lively) <= 101
        assert {message["quality"] for message in lively} == {0.8}
        assert 1 <= sum(message["quality"] is not None for message in still) <= 2
        assert longest_gap(still) <= 100
        assert longest_gap(sent(moving=True, trip=300)) < 300

        dropped = sent(moving=True, trip=300, dropout=[4000, 6000])
        assert max(message["others"] for message in dropped) == 2
        assert not [message for message in dropped if 4100 < message["time"] < 6000]
        assert {message["age"] for message in dropped} == {0}
        narrow = sent(moving=True, trip=10, perPicture=400)
        assert {(message["others"], message["quality"]) for message in narrow} == {(0, 0.5)}

        resting = [
            m for m in sent(moving=True, trip=10, perPicture=60, rest=5000) if m["time"] > 5000
        ]
        assert [message["quality"] for message in resting[:2]] == [0.8, None]
        assert resting[1]["time"] - resting[0]["time"] < 70
        pictures = [message["time"] for message in resting if message["quality"]]
        assert [200 <= b - a <= 300 for a, b in pairwise(pictures)] == [True, True]
        # Twenty frames a second that come two at a time.
        assert len(sent(moving=True, trip=5, frames=[100, 0, 20])) == 100

        both = ["exposureMode", "focusMode"]
        assert page.evaluate(LOCK, {}) == ["automatic", []]
        assert page.evaluate(LOCK, {"exposureMode": 1.05, "focusMode": 1}) == ["locked", both]
        assert page.evaluate(LOCK, {"exposureMode": 0.3, "focusMode": 1}) == ["automatic", both[1:]]
        assert page.evaluate(LOCK, {"exposureMode": 1, "focusMode": 0.5}) == ["locked", both[:1]]
        darkened = [page.evaluate(DARKEN, stops) for stops in (0, 1, 4)]
        assert darkened == [[400, 300], [200, 300], [100, 75]]
