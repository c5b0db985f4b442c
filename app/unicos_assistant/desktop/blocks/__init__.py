"""One card for each answer."""
