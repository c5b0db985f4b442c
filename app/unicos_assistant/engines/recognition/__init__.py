"""Reads UNICOS widgets from pixels and says what they mean."""
