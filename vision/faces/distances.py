"""How far one look is from another.

Each difference is measured in tolerances: at 1, a card is as unlike an example as light and
wear can make it. The differences are joined as the sides of a box are, into one distance.
"""

import math

from vision.faces.look import Look, Style, ramp

HUE_TOLERANCE = 38.0
"""Stretched degrees. One ink's hue moves this far between a warm lamp and a window."""
GREY = 0.2
"""Purity below which an ink's hue means less and less."""
PURITY_TOLERANCE = 0.9
"""Natural logarithm of the ratio of two purities, each with `PURITY_FLOOR` added."""
PURITY_FLOOR = 0.12
"""The purity that a cast gives to black."""
DEPTH_TOLERANCE = 0.7
"""Between two solid marks. It parts pale pink from red, and lets a striped mark pass."""
DARK_TOLERANCE = 0.4
"""In the share of a panel that is black."""
BORDER_TOLERANCE = 0.6
"""In the share of a white border that is missing."""
ASPECT_SLACK, ASPECT_TOLERANCE = 0.2, 0.3
"""Natural logarithms. A tilt of 35° changes a card's proportions by the first at no cost."""
LOOSE_ASPECT_TOLERANCE = 0.6
"""For a label known by its colour alone, whose one example may have been taught at any tilt."""
USUAL_COVER, COVER_TOLERANCE = 0.48, 0.15
"""Three solid marks cover the first share of a card. Much more is a sticker or a lid."""
BLANK_PANEL = (0.4, 0.12)
"""The white in a panel over that in its example, from fine to untrustworthy."""
DARKER_PANEL = (0.25, 0.47)
"""Likewise for how much darker its ink is, which parts a navy back from a blue face."""
USUAL_ASPECT, TOO_LONG = 1.55, (1.25, 1.5)
"""Likewise for an aspect over a playing card's. A row of touching cards is longer still."""
UNROUND = (0.11, 0.2, 1.2)
"""From a dot to a box, which correlation hardly tells apart. A thumb on a dot leaves it unsure."""


def colour_distance(a: Look, b: Look) -> float:
    turn = abs((a.hue - b.hue + 180) % 360 - 180)
    hue = (
        turn
        / HUE_TOLERANCE
        * min(1.0, min(a.purity, b.purity) / GREY) ** 2
        * (1 - min(a.dark, b.dark) if a.style is Style.PANEL else 1)
    )
    purity = math.log((a.purity + PURITY_FLOOR) / (b.purity + PURITY_FLOOR)) / PURITY_TOLERANCE
    return math.hypot(hue, purity * abs(purity), (a.dark - b.dark) / DARK_TOLERANCE)


def build_distance(look: Look, example: Look, by_shape: bool) -> float:
    """How unlike the example a card is in its proportions, border and weight of ink."""
    # An example taught at a tilt may look squarer than its cards are.
    longest = example.aspect if by_shape else max(example.aspect, USUAL_ASPECT)
    stretch = max(
        0.0, math.log(max(example.aspect / look.aspect, look.aspect / longest)) - ASPECT_SLACK
    )
    missing = max(0.0, example.border - look.border) / BORDER_TOLERANCE
    if not by_shape:
        if look.style is Style.PANEL:
            unlike = ramp((look.cover + 0.02) / (example.cover + 0.02), *BLANK_PANEL)
            unlike = math.hypot(unlike, ramp(look.depth - example.depth, *DARKER_PANEL))
        else:
            unlike = ramp(look.cover - max(example.cover, USUAL_COVER), 0, COVER_TOLERANCE)
        too_long = ramp(look.aspect / longest, *TOO_LONG)
        return math.hypot(stretch / LOOSE_ASPECT_TOLERANCE, missing, unlike, too_long)
    depth = (
        look.depth - example.depth
        if look.depth and example.depth and look.style is not Style.PANEL
        else 0.0
    )
    boxy = ramp(look.unround, *UNROUND) if example.unround < UNROUND[0] else 0.0
    return math.hypot(stretch / ASPECT_TOLERANCE, missing, depth / DEPTH_TOLERANCE, boxy)
