"""Phones as buzzers, and the host's keys standing in for buttons."""

from companion.devices.phones.phones import Phones

__all__ = ["Phones"]
