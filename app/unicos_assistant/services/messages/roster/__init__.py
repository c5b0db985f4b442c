"""Reads the on-call list into duties. `on_call` chooses among them."""
