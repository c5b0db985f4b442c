"""CTRL projects written for one test."""

from contextlib import contextmanager
from xml.sax.saxutils import escape

from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.services.assembly import Services


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def on_code(*folders, settings=None):
    return Services(settings or Settings(), folders)


@contextmanager
def library_of(*folders):
    with on_code(*folders).code.opened() as library:
        yield library


def _events(scripts):
    inner = "".join(
        f'<script name="{name}" isEscaped="1"><![CDATA[{escape(text, {chr(34): "&quot;"})}]]></script>\n'
        for name, text in scripts.items()
    )
    return f"<events>\n{inner}</events>\n"


def xml_panel(shapes=None, references=(), **scripts):
    """`shapes` gives each shape's scripts; a reference is a name, a file and its dollars."""
    parts = [f'<shape Name="{name}">{_events(own)}</shape>' for name, own in (shapes or {}).items()]
    for name, file, dollars in references:
        pairs = "".join(
            f'<prop name="dollarParameter"><prop name="Dollar">{key}</prop><prop name="Value">{escape(value)}</prop></prop>'
            for key, value in dollars.items()
        )
        parts.append(
            f'<reference Name="{name}"><properties><prop name="FileName">{file}</prop>{pairs}</properties></reference>'
        )
    return f'<?xml version="1.0"?>\n<panel version="14">\n{_events(scripts)}<shapes>{"".join(parts)}</shapes></panel>'


def summary(trace):
    """As `dpe[bits] > shape.property v`, with c for a condition."""
    return {
        f"{edge.dpe}{list(edge.bits) or ''} > {edge.shape}.{edge.property} {edge.kind[0]}"
        for edge in trace.edges
    }
