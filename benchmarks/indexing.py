"""`python -m benchmarks.indexing FOLDER`: parsing and indexing public projects, each in FOLDER.

The baseline needs the `benchmarks` extra.
"""

import itertools
import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import tree_sitter
import tree_sitter_cpp

from benchmarks.measuring import run_command
from unicos_assistant.adapters.config.locations import DEMO_CODE
from unicos_assistant.adapters.tables.files import text_of
from unicos_assistant.engines.ctrl.language.parser import parse_script

_MASKS = (
    (r"(?m)^\s*#(uses|event|property).*", ""),
    (r"\bsynchronized\s*\([^()]*\)|\b(public|private|protected|global|synchronized|finally)\b", ""),
    (r"\bcatch\b", "catch(...)"),
    (r"\btry\b(?=\s*\{)", "try {} catch(...) {}"),
    (r"catch\(\.\.\.\)(?! \{\})", ""),
    (r"\$", "_"),
    (r"(?m)^(?=\s*(?!if|for|while|switch)\w+\s*\([^;{}]*\)\s*\{)(?!\s)", "void "),
)


def _parsing(texts: list[str]) -> None:
    start = time.perf_counter()
    ours = sum(not parse_script(text).problems for text in texts)
    middle = time.perf_counter()
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language()))
    theirs = sum(not parser.parse(_masked(text).encode()).root_node.has_error for text in texts)
    print(
        f"{len(texts)} .ctl files, {sum(text.count(chr(10)) for text in texts)} lines: "
        f"{ours} parse in {middle - start:.1f} s."
    )
    print(f"Masked tree-sitter-cpp: {theirs} in {time.perf_counter() - middle:.1f} s")


def _masked(text: str) -> str:
    """Rewrites CTRL so that a C++ grammar can parse it."""
    for pattern, replacement in _MASKS:
        text = re.sub(pattern, replacement, text)
    return text


def _scaling(texts: list[str], folder: Path, lines: int) -> None:
    folder.mkdir()
    os.environ["UNICOS_ASSISTANT_HOME"] = str(folder / ".home")
    written = 0
    for number, text in enumerate(itertools.cycle(texts)):
        (folder / f"{number}.ctl").write_text(text, encoding="utf-8")
        if (written := written + text.count("\n")) >= lines:
            break
    _, seconds, megabytes = run_command("index", "code", folder, DEMO_CODE)
    with (folder / "0.ctl").open("a") as file:
        file.write("\nvoid added() {}\n")
    again, tracing = run_command("index", "code")[1], run_command("trace", "FSVE_014", "--json")
    print(
        f"{written} lines: {seconds:.1f} s, {megabytes:.0f} MB; one file again {again:.2f} s;",
        end=" ",
    )
    print(f"a trace of {len(json.loads(tracing[0])['edges'])} edges {tracing[1]:.2f} s")


def main(projects: Path) -> None:
    texts = [text_of(path.read_bytes()) for path in sorted(projects.rglob("*.ctl"))]
    _parsing(texts)
    with tempfile.TemporaryDirectory() as name:
        os.environ["UNICOS_ASSISTANT_HOME"] = name
        everything = json.loads(run_command("index", "code", projects, "--json")[0])
        print(
            f"With panels: {everything['indexed']} files read whole; "
            f"skipped: {[each['reason'] for each in everything['skipped']]}"
        )
        for lines in (100_000, 1_000_000):
            _scaling(texts, Path(name, str(lines)), lines)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
