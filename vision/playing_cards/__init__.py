"""Naming an ordinary playing card with no teaching.

`networks` is the way in. `encoding` cuts an outline into a face and two index corners, which are
read apart, and `evidence` weighs what they say. `pack` lists the cards.
"""
