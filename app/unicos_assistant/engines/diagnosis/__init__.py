"""Judges devices and finds the causes of their troubles. It works on a snapshot, and reads no plant."""
