"""The checks that every reply passes before the operator sees it."""
