"""Drafts, checks and runs procedures. No code that a model wrote is ever run."""
