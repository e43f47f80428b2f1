"""Puts the store, the referee, the devices and the page together into a running table."""
