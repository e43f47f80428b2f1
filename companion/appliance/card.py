"""The card for the table: QR codes for the Wi-Fi and the page, and the PIN to cut off."""

import io
from collections.abc import Sequence

import segno
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from segno.helpers import make_wifi

from companion.appliance.installation import Hotspot

PAGE = (210 * mm, 279 * mm)
"""As wide as A4 and as tall as Letter, so that it fits either."""
MIDDLE = PAGE[0] / 2
CODE_SIDE = 62 * mm
CODE_BOTTOM = 150 * mm
COLUMN = 88 * mm
CUT_AT = 95 * mm


def card_pdf(urls: Sequence[str], pin: str, hotspot: Hotspot | None) -> bytes:
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=PAGE)
    canvas.setTitle("Table Companion")
    _write(canvas, MIDDLE, 250 * mm, "Table Companion", 32, bold=True)
    _write(canvas, MIDDLE, 240 * mm, "Point your phone's camera at the code.", 13)
    page, addresses = segno.make_qr(urls[0], error="m"), [urls[0], *(f"or {u}" for u in urls[1:])]
    if hotspot:
        wifi = make_wifi(hotspot.name, hotspot.password, "WPA")
        details = [hotspot.name, f"Password: {hotspot.password}"]
        _draw_step(canvas, MIDDLE - COLUMN / 2, "1. Join the Wi-Fi", wifi, details)
        _draw_step(canvas, MIDDLE + COLUMN / 2, "2. Open the page", page, addresses)
        hint = "If the phone says that there is no internet, stay connected."
    else:
        _draw_step(canvas, MIDDLE, "Open the page", page, addresses)
        hint = "Be on the same Wi-Fi as the table."
    _write(canvas, MIDDLE, 115 * mm, hint, 12)
    canvas.setDash(4, 4)
    canvas.line(12 * mm, CUT_AT, PAGE[0] - 12 * mm, CUT_AT)
    _write(canvas, MIDDLE, 80 * mm, "Cut this off and keep it. The PIN runs the game.", 12)
    _write(canvas, MIDDLE, 66 * mm, f"Host PIN: {pin}", 20, bold=True)
    canvas.save()
    return file.getvalue()


def _draw_step(
    canvas: Canvas, centre: float, title: str, code: segno.QRCode, lines: Sequence[str]
) -> None:
    _write(canvas, centre, CODE_BOTTOM + CODE_SIDE + 9 * mm, title, 17, bold=True)
    cell = CODE_SIDE / len(code.matrix)
    left, squares = centre - CODE_SIDE / 2, canvas.beginPath()
    for y, row in enumerate(reversed(code.matrix)):
        for x, dark in enumerate(row):
            if dark:
                squares.rect(left + x * cell, CODE_BOTTOM + y * cell, cell, cell)
    canvas.drawPath(squares, stroke=0, fill=1)
    for number, line in enumerate(lines):
        _write(canvas, centre, CODE_BOTTOM - (13 + 7 * number) * mm, line, 13)


def _write(canvas: Canvas, x: float, y: float, text: str, size: int, bold: bool = False) -> None:
    canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
    canvas.drawCentredString(x, y, text)
