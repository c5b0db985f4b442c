"""Brings each folder's `fr.po` into step with the messages in its modules, and lists the untranslated.

Name folders to update only those. A message that has moved keeps its translation.
"""

import ast
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from babel.messages import Catalog, Message, pofile

ROOT = Path(__file__).resolve().parents[1]
PACKAGE, RESOURCES = ROOT / "app" / "unicos_assistant", ROOT / "resources"

Key: TypeAlias = tuple[str | None, str | tuple[str, ...]]
"""A message's context, and its id or its singular and plural ids."""

_HEADER = "# French messages. After changing one in the code, run packaging/update_catalogues.py."


def folders() -> list[Path]:
    return [*sorted(each.parent for each in PACKAGE.rglob("__init__.py")), RESOURCES]


def messages_in(folder: Path) -> list[Key]:
    """Returns the messages that a folder's own files use."""
    if folder == RESOURCES:
        profile = tomllib.loads((RESOURCES / "profile.toml").read_text(encoding="utf-8"))
        return list(dict.fromkeys((None, text) for text in _profile_texts(profile)))
    paths = sorted(folder.glob("*.py"))
    return list(dict.fromkeys(key for path in paths for key in _messages_in_module(path)))


def _messages_in_module(path: Path) -> Iterator[Key]:
    """Babel's own extractor misses a message that is given as a value to another."""
    calls = (each for each in ast.walk(ast.parse(path.read_bytes())) if isinstance(each, ast.Call))
    for call in sorted(calls, key=lambda each: (each.lineno, each.col_offset)):
        match ast.unparse(call.func), call.args:
            case "msg" | "msg_template", [ast.Constant(str(text))]:
                yield None, text
            case "msg_plural", [ast.Constant(str(singular)), ast.Constant(str(plural)), _]:
                yield None, (singular, plural)
            case "msg_context", [ast.Constant(str(context)), ast.Constant(str(text))]:
                yield context, text
            case "msg" | "msg_template" | "msg_plural" | "msg_context", _:
                raise ValueError(f"{path}:{call.lineno}: a message's id must be a plain string")


def translations_in(folder: Path) -> dict[Key, Message]:
    if not (path := folder / "fr.po").exists():
        return {}
    with path.open("rb") as file:
        return {
            (each.context, each.id if isinstance(each.id, str) else tuple(each.id)): each
            for each in pofile.read_po(file, abort_invalid=True)
            if each.id
        }


def is_translated(message: Message) -> bool:
    forms = [message.string] if isinstance(message.string, str) else message.string
    return bool(forms and all(forms))


def update(folder: Path, known: dict[Key, Message]) -> list[Key]:
    """Rewrites a folder's catalogue, and returns the messages that still need translating."""
    path, used = folder / "fr.po", messages_in(folder)
    if not used:
        path.unlink(missing_ok=True)
        return []
    own = {key: each for key, each in translations_in(folder).items() if is_translated(each)}
    known = known | own
    catalogue = Catalog()
    for context, ids in used:
        old = known.get((context, ids), Message(ids))
        catalogue.add(
            ids, old.string, user_comments=old.user_comments, context=context
        ).flags.clear()
    with path.open("wb") as file:
        file.write(f'{_HEADER}\nmsgid ""\nmsgstr ""\n'.encode())
        file.write(b'"Language: fr\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n')
        file.write(b'"Plural-Forms: nplurals=2; plural=(n > 1);\\n"\n\n')
        pofile.write_po(file, catalogue, width=0, omit_header=True)
    return [key for key in used if key not in known]


def _profile_texts(table: dict[str, object]) -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _profile_texts(value)
        elif key in ("meaning", "detail") and value:
            yield str(value)


def main() -> None:
    known = {
        key: message
        for folder in folders()
        for key, message in translations_in(folder).items()
        if is_translated(message)
    }
    for folder in [Path(each).resolve() for each in sys.argv[1:]] or folders():
        for _, ids in update(folder, known):
            print(f"{folder.relative_to(ROOT)}/fr.po: {ids}")


if __name__ == "__main__":
    main()
