"""Runs when the Pico is powered."""

from firmware.box import run

run()
