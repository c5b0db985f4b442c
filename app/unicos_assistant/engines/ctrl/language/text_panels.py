"""Reads a panel in the positional text format, which has no published specification.

Only the panel's own Initialize and ScopeLib can be told by their place. A shape's scripts are
numbered instead, since the order of events differs with each kind of shape.
"""

import re
from collections import Counter

from unicos_assistant.engines.ctrl.language.panel import (
    INITIALIZE,
    SCOPE_LIBRARY,
    Panel,
    PanelReference,
    ScriptText,
)

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_ITEM = re.compile(
    r"^LANG:\d++ (?P<label>\d{1,9}) "
    r"|^\d++ \d++ *+\n(?P<shape>" + _STRING + r")"
    r"|^3 \d++ (?P<reference>" + _STRING + r")"
    r"|(?P<key>" + _STRING + r")(?P<gap> ?)(?P<value>" + _STRING + r")"
    r"|(?P<string>" + _STRING + r"?)",
    re.MULTILINE | re.DOTALL | re.ASCII,
)
_BODY = re.compile(r"\s*+(" + _STRING + r")", re.DOTALL)
_AFTER_SCRIPT = re.compile(r" \d++ *+\n")
_PLACEMENT = re.compile(r" [-\d.e]++ [-\d.e]++ [A-Z] ")
_HAS_MAIN = re.compile(r"\bmain\s*+\(")
_IS_CODE = re.compile(r"[;{}]|^\s*+(?:#|//|/\*)")


def read_text_panel(text: str, encoding: str) -> Panel:
    """Reads a panel's scripts, shapes and references.

    It needs the file's `encoding`, because the length written before a label counts bytes.
    """
    reader = _TextPanelReader(text, encoding)
    reader.read()
    return reader.panel


class _TextPanelReader:
    def __init__(self, content: str, encoding: str) -> None:
        self.panel = Panel()
        self._content, self._encoding = content, encoding
        self._owner, self._scripts = "", Counter[str]()
        self._line, self._counted = 1, 0

    def read(self) -> None:
        offset = 0
        while item := _ITEM.search(self._content, offset):
            offset = item.end()
            if item["label"]:
                offset = self._end_of_label(offset, int(item["label"]))
            elif item["shape"]:
                self._owner = self._unquoted(item["shape"])
                self.panel.shapes.add(self._owner)
            elif item["reference"]:
                self._owner = self._unquoted(item["reference"])
                self.panel.references.append(
                    PanelReference(self._owner, line=self._line_at(item.start()))
                )
            elif item["key"]:
                offset = self._pair(item)
            else:
                self._string(item, "string", "")

    def _end_of_label(self, start: int, byte_count: int) -> int:
        end, is_utf8 = start, self._encoding.startswith("utf-8")
        while byte_count > 0 and end < len(self._content):
            byte_count -= len(self._content[end].encode()) if is_utf8 else 1
            end += 1
        return end

    def _pair(self, item: re.Match[str]) -> int:
        """Reads two adjacent strings, and returns the offset at which to go on."""
        key, value = self._unquoted(item["key"]), self._unquoted(item["value"])
        if key.startswith("$") and not item["gap"] and self.panel.references:
            self.panel.references[-1].dollars[key] = value
        elif re.fullmatch(r"\([^\n]*\)", value) and (
            body := _BODY.match(self._content, item.end())
        ):
            # Some handlers are stored as an event, its parameters, and the body alone.
            text = self._unquoted(body[1]).rstrip()
            if not re.search(rf"\b{re.escape(key)}\s*+\(", text):
                text = f"{key}{value} {{{text}\n}}"
            self.panel.script_texts.append(
                ScriptText(text, self._line_at(body.start(1)), self._owner, key)
            )
            return body.end()
        else:
            self._string(item, "value", key)
        return item.end()

    def _string(self, item: re.Match[str], group: str, event: str) -> None:
        """Records a string if it is a reference's file name or a script."""
        text, references = self._unquoted(item[group]), self.panel.references
        if references and not references[-1].file and _PLACEMENT.match(self._content, item.end()):
            references[-1].file = text
        elif _IS_CODE.search(text) and (
            _HAS_MAIN.search(text)
            or (_AFTER_SCRIPT.match(self._content, item.end()) and ("(" in text or not self._owner))
        ):
            line = self._line_at(item.start(group))
            self.panel.script_texts.append(
                ScriptText(text, line, self._owner, event or self._event(item.start(), text))
            )

    def _event(self, start: int, text: str) -> str:
        """Names a script for which the file gives no event."""
        has_main, starts_line = _HAS_MAIN.search(text), self._content[start - 1 : start] == "\n"
        self._scripts[self._owner] += 1
        number = self._scripts[self._owner]
        if not self._owner and not has_main:
            return SCOPE_LIBRARY
        if not self._owner and starts_line and number == 1:
            return INITIALIZE
        return f"script {number}"

    def _line_at(self, offset: int) -> int:
        self._line += self._content.count("\n", self._counted, offset)
        self._counted = offset
        return self._line

    @staticmethod
    def _unquoted(quoted: str) -> str:
        return re.sub(r'\\(["\\])', r"\1", quoted[1:].removesuffix('"'))
