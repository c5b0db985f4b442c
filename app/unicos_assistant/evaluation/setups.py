"""The configurations that an evaluation can compare."""

from enum import StrEnum


class Setup(StrEnum):
    EXACT = "exact"
    """The assistant with no language model."""
    MODEL = "model"
    """The assistant with its language model."""
    PAPER = "paper"
    """A language model with raw tools, as in the source paper. It gives only text."""
