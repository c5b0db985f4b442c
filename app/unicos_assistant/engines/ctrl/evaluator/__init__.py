"""Runs CTRL on concrete values. A script can reach only the built-ins that it is given."""
