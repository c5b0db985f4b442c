"""Runs a language model in a child process, so that its crash or hang costs only one answer."""
