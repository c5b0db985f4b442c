"""Readers for each kind of document."""
