"""Wired buttons and their lamps, on the Pi's pins and on buzzer boxes, mapped to seats."""

from companion.devices.buttons.panel import BUTTON_PINS, LAMP_PINS, Panel

__all__ = ["BUTTON_PINS", "LAMP_PINS", "Panel"]
