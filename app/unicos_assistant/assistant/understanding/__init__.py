"""Reads a question, once, into typed queries."""
