"""Holds the rules on English and French text that need no model: orders, names, channels and guardrails."""
