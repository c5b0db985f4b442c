"""Readers for each kind of logbook."""
