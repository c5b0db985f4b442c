"""Reads a panel in the XML format."""

from xml.parsers import expat
from xml.sax.saxutils import unescape

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language.lexer import MAX_DEPTH
from unicos_assistant.engines.ctrl.language.panel import Panel, PanelReference, ScriptText


class _OtherXmlError(Exception):
    """The root element is not a panel."""


def read_xml_panel(text: str) -> Panel | None:
    """Reads a panel's scripts, shapes and references. Returns None for other XML."""
    reader = _XmlPanelReader()
    try:
        reader.parser.Parse(text, True)
    except _OtherXmlError:
        return None
    except expat.ExpatError as error:
        raise BadInputError(msg("broken XML: {error}", error=error)) from error
    return reader.panel


class _XmlPanelReader:
    """Reads with expat directly, since only it gives the line at which a script starts."""

    def __init__(self) -> None:
        self.panel, self.parser = Panel(), expat.ParserCreate("utf-8")
        self._open: list[tuple[str, dict[str, str]]] = []
        self._text: list[str] = []
        self._line, self._dollar = 0, ""
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._characters
        self.parser.EntityDeclHandler = self._refuse_entity
        self.parser.StartDoctypeDeclHandler = self._check_root

    def _check_root(self, tag: str, *_details: object) -> None:
        if tag != "panel":
            raise _OtherXmlError

    def _refuse_entity(self, *_details: object) -> None:
        raise BadInputError(msg("it declares XML entities, which no panel needs"))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open:
            self._check_root(tag)
        if len(self._open) > MAX_DEPTH:
            raise BadInputError(msg("its XML is nested more than {limit} deep", limit=MAX_DEPTH))
        self._open.append((tag, attributes))
        self._text = []
        if tag == "shape" and "Name" in attributes:
            self.panel.shapes.add(attributes["Name"])
        elif tag == "reference":
            self.panel.references.append(
                PanelReference(attributes.get("Name", ""), line=self.parser.CurrentLineNumber)
            )

    def _characters(self, data: str) -> None:
        if not self._text:
            self._line = self.parser.CurrentLineNumber
        self._text.append(data)

    def _end(self, tag: str) -> None:
        attributes = self._open.pop()[1]
        name = attributes.get("name", "")
        if tag == "script":
            text = "".join(self._text)
            if attributes.get("isEscaped") == "1":
                text = unescape(text, {"&quot;": '"', "&apos;": "'"})
            owner = next(
                (
                    each["Name"]
                    for outer, each in reversed(self._open)
                    if outer in ("shape", "reference") and "Name" in each
                ),
                "",
            )
            self.panel.script_texts.append(ScriptText(text, self._line, owner, name))
        elif name in ("FileName", "Dollar", "Value") and any(
            outer == "reference" for outer, _ in self._open
        ):
            reference, text = self.panel.references[-1], "".join(self._text)
            if name == "FileName":
                reference.file = reference.file or text
            elif name == "Dollar":
                self._dollar = text
            elif self._dollar:
                reference.dollars[self._dollar], self._dollar = text, ""
