"""Follows each datapoint element (DPE) to the shape properties that it animates.

The tracer executes the code symbolically: it needs no values from the plant, and follows every
branch that can run, each under its condition.
"""
