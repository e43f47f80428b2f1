import pytest

from companion.demo import Conditions, DrawnTable
from companion.demo.conditions import SURFACES
from companion.games.rubiks_battle import art
from vision.card import Card
from vision.tracking import advise


def advice(conditions, width=0.1, cards=3, seed=0):
    table = DrawnTable(conditions, seed)
    pieces = [
        table.put(art.face(pattern, 160, stock), (x, 0.85), width, 10)
        for pattern, stock, x in zip(
            art.PATTERNS[:cards], ("white", "black", "none"), (0.25, 0.5, 0.75), strict=False
        )
    ]
    seen = [Card(("any",), table.locate(piece), True, table.corners(piece)) for piece in pieces]
    return advise(table.frame(), seen)


@pytest.mark.parametrize("cards", [0, 3])
@pytest.mark.parametrize("surface", SURFACES)
def test_good_light_needs_no_advice(surface, cards):
    good = Conditions(
        surface, brightness=0.8, unevenness=0.3, shadows=1, clutter=3, blur=0.8, noise=3
    )
    assert advice(good, cards=cards) == []


@pytest.mark.parametrize("cards", [0, 3])
def test_a_dark_room_is_named(cards):
    """Pitfall: when it really is too dark, the page says so."""
    (only,) = advice(Conditions(brightness=0.15), cards=cards)
    assert "too dark" in only.text


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("surface", ["felt", "dark wood", "pale wood"])
def test_glare_is_pointed_at(surface, seed):
    glaring = Conditions(surface, glare=0.6)
    (only,) = advice(glaring, seed=seed)
    blue = DrawnTable(glaring, seed).frame()[..., 0]
    row, column = divmod(int(blue.argmax()), 1280)
    left, top, right, bottom = only.region
    assert "glare" in only.text
    assert left < column / 1280 < right < left + 0.4
    assert top < row / 720 < bottom


@pytest.mark.parametrize("surface", ["felt", "dark wood"])
def test_cards_that_the_camera_bleaches_are_named(surface):
    (only,) = advice(Conditions(surface, brightness=1.6))
    assert "too bright" in only.text


def test_blur_is_named():
    (only,) = advice(Conditions(blur=4, noise=3))
    assert "blurred" in only.text


def test_small_cards_are_named():
    (only,) = advice(Conditions(), width=0.03)
    assert "too small" in only.text
