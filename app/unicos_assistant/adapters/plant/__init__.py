"""Reads UNICOS plants, live or from a file. Nothing here can write to one."""
