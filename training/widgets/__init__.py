"""Trains the widget reader's three networks from seeded drawings. Needs the `train` extra."""
