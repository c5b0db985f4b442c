"""Finds what is unusual in the history of signals and alarms."""
