"""A deck as a PDF to print on both sides and cut out."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

import cv2

from companion.errors import Malformed
from vision.card import Picture

if TYPE_CHECKING:
    from reportlab.pdfgen.canvas import Canvas

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
"""Width and height in millimetres."""

_POINTS_PER_MM = 72 / 25.4
_MARGIN = 7.0  # Millimetres that a home printer may leave blank, with room for a cut mark.
_BLEED = 2.0  # Millimetres of colour beyond each cut, as the two sides never quite line up.
_MARK = 4.0  # Millimetres.


@dataclass(frozen=True, eq=False)
class Printable:
    """One design of card or tile."""

    face: Picture
    back: Picture
    width_mm: float
    """Its height follows from the face's proportions."""
    copies: int = 1

    @property
    def size_mm(self) -> tuple[float, float]:
        return self.width_mm, round(self.width_mm * self.face.shape[0] / self.face.shape[1], 1)


@dataclass(frozen=True)
class _Grid:
    """Where cards of one size go, in millimetres. It is centred, so it is its own mirror image."""

    size: tuple[float, float]
    lefts: list[float]
    bottoms: list[float]
    bleed: float

    @classmethod
    def fit(cls, size: tuple[float, float], page: tuple[float, float]) -> "_Grid":
        axes = [
            (card, paper, int((paper - 2 * _MARGIN) // card))
            for card, paper in zip(size, page, strict=True)
        ]
        if not all(count for _, _, count in axes):
            raise Malformed(f"a card of {size[0]:g} × {size[1]:g} mm does not fit on this paper")
        spare = [(paper - 2 * _MARGIN - n * card) / (n - 1) for card, paper, n in axes if n > 1]
        gap = min([2 * _BLEED, *spare])
        lefts, bottoms = (
            [(paper - count * (card + gap) + gap) / 2 + i * (card + gap) for i in range(count)]
            for card, paper, count in axes
        )
        return cls(size, lefts, bottoms, gap / 2)

    def places(self, mirrored: bool) -> list[tuple[float, float]]:
        lefts = self.lefts[::-1] if mirrored else self.lefts
        return [(left, bottom) for bottom in reversed(self.bottoms) for left in lefts]


def write_pdf(printables: Sequence[Printable], paper: str = "a4", title: str = "Cards") -> bytes:
    """Sheets of faces, each followed by its backs, for printing flipped on the long edge."""
    from reportlab.pdfgen.canvas import Canvas  # Slow to import, and a game never needs it.

    if paper not in PAPERS:
        raise Malformed(f"the paper must be {' or '.join(PAPERS)}")
    width, height = PAPERS[paper]
    file = io.BytesIO()
    canvas = Canvas(file, (width * _POINTS_PER_MM, height * _POINTS_PER_MM), invariant=True)
    canvas.setTitle(title)
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge")
    sheets = list(_sheets(printables, PAPERS[paper]))
    forms: dict[tuple[int, tuple[float, float]], str] = {}
    for grid, cards in sheets:
        for art in (side for card in cards for side in (card.face, card.back)):
            if (id(art), grid.size) not in forms:
                forms[id(art), grid.size] = form = f"art{len(forms)}"
                _store(canvas, form, art, grid)
    for number, (grid, cards) in enumerate(sheets, 1):
        for backs in (False, True):
            canvas.scale(_POINTS_PER_MM, _POINTS_PER_MM)
            for card, place in zip(cards, grid.places(mirrored=backs), strict=False):
                _draw_card(canvas, forms[id(card.back if backs else card.face), grid.size], place)
            if not backs:
                _draw_marks(canvas, grid)
                _draw_caption(canvas, grid, f"{title}, sheet {number} of {len(sheets)}")
            canvas.showPage()
    canvas.save()
    return file.getvalue()


def _sheets(
    printables: Sequence[Printable], page: tuple[float, float]
) -> Iterator[tuple[_Grid, list[Printable]]]:
    by_size = sorted(printables, key=lambda design: design.size_mm, reverse=True)
    for size, designs in groupby(by_size, key=lambda design: design.size_mm):
        grid = _Grid.fit(size, page)
        cards = [design for design in designs for _ in range(design.copies)]
        room = len(grid.lefts) * len(grid.bottoms)
        for first in range(0, len(cards), room):
            yield grid, cards[first : first + room]


def _draw_card(canvas: "Canvas", form: str, place: tuple[float, float]) -> None:
    canvas.saveState()
    canvas.translate(*place)
    canvas.doForm(form)
    canvas.restoreState()


def _store(canvas: "Canvas", form: str, art: Picture, grid: _Grid) -> None:
    """Put one side of a design into the file, with its edge carried on into the bleed."""
    from PIL import Image
    from reportlab.lib.utils import ImageReader

    width, height = grid.size
    extra = int(grid.bleed * art.shape[1] / width)
    bled = cv2.copyMakeBorder(art, extra, extra, extra, extra, cv2.BORDER_REPLICATE)
    image = ImageReader(Image.fromarray(cv2.cvtColor(bled, cv2.COLOR_BGR2RGB)))
    across, down = extra * width / art.shape[1], extra * height / art.shape[0]
    canvas.beginForm(form, -across, -down, width + across, height + down)
    canvas.drawImage(image, -across, -down, width + 2 * across, height + 2 * down)
    canvas.endForm()


def _draw_marks(canvas: "Canvas", grid: _Grid) -> None:
    """A mark in the margin at both ends of every cut."""
    xs = [left + side for left in grid.lefts for side in (0, grid.size[0])]
    ys = [bottom + side for bottom in grid.bottoms for side in (0, grid.size[1])]
    near, far = grid.bleed + 0.5, grid.bleed + 0.5 + _MARK
    canvas.setLineWidth(0.15)
    for x in xs:
        canvas.line(x, ys[0] - near, x, ys[0] - far)
        canvas.line(x, ys[-1] + near, x, ys[-1] + far)
    for y in ys:
        canvas.line(xs[0] - near, y, xs[0] - far, y)
        canvas.line(xs[-1] + near, y, xs[-1] + far, y)


def _draw_caption(canvas: "Canvas", grid: _Grid, sheet: str) -> None:
    width, height = grid.size
    canvas.setFont("Helvetica", 2.2)
    canvas.drawString(
        grid.lefts[0] + 2,
        grid.bottoms[-1] + height + grid.bleed + 1,
        f"{sheet}: {width:g} × {height:g} mm",
    )
