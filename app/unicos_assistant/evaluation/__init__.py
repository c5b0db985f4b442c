"""Asks the assistant questions whose answers are known, and scores it."""
