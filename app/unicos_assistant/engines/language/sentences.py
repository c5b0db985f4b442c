"""Splits a text into its sentences."""

import re


def split_sentences(text: str) -> list[str]:
    return [
        each.strip()
        for each in re.split(r"(?<=[.!?])(?<!\b\d\.)\s+(?=[A-ZÀ-Ý\d])|\n", text)
        if each.strip()
    ]
