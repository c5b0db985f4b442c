"""Parses the bytes of a script or a panel into syntax trees."""
