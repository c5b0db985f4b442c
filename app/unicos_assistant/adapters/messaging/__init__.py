"""Clients of the site's logbook and chat servers."""
