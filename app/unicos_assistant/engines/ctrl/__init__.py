"""Parses, traces and evaluates code in CTRL, the scripting language of WinCC OA."""
