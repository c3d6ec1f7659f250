"""Filling in the gradebook file that a platform exported."""
