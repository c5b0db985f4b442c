"""Checks that texts hold no English once they are translated."""

import re

from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.domain.text import rendered

_ENGLISH = re.compile(
    r"(?i)\b(?:the|is|are|was|has|it|its|of|to|and|with|not|no|now|could|cannot|call|row|read|steps?)\b"
)


def french(*texts):
    """Returns the texts in French as one string, after checking that no common English word is left."""
    whole = "\n".join(rendered(each, catalogue("fr")) for each in texts)
    assert not _ENGLISH.findall(re.sub(r"\S*/\S*", "", whole)), whole  # A path is not translated.
    return whole
