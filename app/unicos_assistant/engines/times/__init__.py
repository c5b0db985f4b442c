"""Reads times, periods and lengths of time as operators write them, in English and French."""
