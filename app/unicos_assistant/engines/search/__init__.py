"""Reads documents and logbooks into passages, and ranks passages against a question."""
