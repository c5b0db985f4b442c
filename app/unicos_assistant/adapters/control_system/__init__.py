"""A machine's control system. Only `procedures.guard` writes through it."""
