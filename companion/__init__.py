"""A referee for real card games."""
