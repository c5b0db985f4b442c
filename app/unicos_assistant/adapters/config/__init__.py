"""Reads the settings and the site profile, and knows where files live."""
