"""Implements `doctor`, the self-check. It only reads, and sends no message."""
