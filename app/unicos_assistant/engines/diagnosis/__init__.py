"""Finds what tripped first. Plain functions over a snapshot; nothing here reads the plant."""
