"""The link to buzzer boxes: lines, one box's conversation, its serial port, and finding them."""

from companion.devices.box.boxes import Boxes

__all__ = ["Boxes"]
