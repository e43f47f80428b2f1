"""Pixels to cards: find, read, teach, and tell when the table is still."""
