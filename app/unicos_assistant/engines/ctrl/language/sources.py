"""Tells a library from a panel by its content, and parses all the CTRL in it."""

import re
from dataclasses import dataclass

from unicos_assistant.adapters.tables.files import decoded
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg, msg_context
from unicos_assistant.engines.ctrl.language.panel import Panel, ScriptText
from unicos_assistant.engines.ctrl.language.parser import parse_script
from unicos_assistant.engines.ctrl.language.syntax import Script
from unicos_assistant.engines.ctrl.language.text_panels import read_text_panel
from unicos_assistant.engines.ctrl.language.xml_panels import read_xml_panel

MAX_BYTES = 30 * 10**6
_ENCRYPTED = re.compile(rb"(?:PVSS|WINCCOA)_CRYPTED_")


@dataclass(frozen=True)
class SourceFile:
    """Holds each script of a file with its syntax tree, and the panel if the file is one."""

    scripts: list[tuple[ScriptText, Script]]
    panel: Panel | None = None

    @property
    def problems(self) -> list[str]:
        return [problem for _, script in self.scripts for problem in script.problems]


def read_source(content: bytes) -> SourceFile | None:
    """Parses the content of a file. Returns None for XML that is not a panel."""
    if len(content) > MAX_BYTES:
        raise BadInputError(msg("larger than the limit of {limit} MB", limit=MAX_BYTES // 10**6))
    if _ENCRYPTED.match(content):
        raise BadInputError(msg_context("code file", "encrypted"))
    text, encoding = decoded(content)
    if re.match(r"V \d+\s", text):
        panel: Panel | None = read_text_panel(text, encoding)
    elif re.match(r"\s*+<", text):
        panel = read_xml_panel(text)
    else:
        return SourceFile([(ScriptText(text), parse_script(text))])
    if panel is None:
        return None
    return SourceFile(
        [(each, parse_script(each.text, each.first_line)) for each in panel.script_texts], panel
    )
