"""Renders any answer as plain text, JSON or HTML, from its blocks."""
