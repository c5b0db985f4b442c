"""Calls to the expert and logbook entries: drafting them, and sending what the operator confirms."""
