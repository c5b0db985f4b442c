"""Trains the project's own models. None of this is in the wheel."""
