"""`python -m benchmarks.tracing FOLDER`: the tracer on public projects, each checked out in FOLDER."""

import argparse
import re
import statistics
import tempfile
import time
import tomllib
from collections import Counter
from pathlib import Path

from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.domain.code import CodeLocation
from unicos_assistant.engines.ctrl.library import Library
from unicos_assistant.engines.ctrl.subjects import of_file
from unicos_assistant.engines.ctrl.tracing.driver import trace_subject
from unicos_assistant.engines.ctrl.tracing.invocation import TOO_LONG
from unicos_assistant.services.assembly import Services, build_services


def _matches(pattern: str, text: str) -> bool:
    return bool(re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text))


def _cases(projects: dict[str, Services]) -> None:
    for group, cases in tomllib.loads(
        Path(__file__).with_name("traced_cases.toml").read_text()
    ).items():
        tally = Counter[str]()
        for case in cases:
            edges = projects[case["repository"]].tracer.trace(case["target"]).edges
            found = {f"{edge.dpe} > {edge.shape}.{edge.property} {edge.kind}" for edge in edges}
            missed = [
                each for each in case["edges"] if not any(_matches(each, edge) for edge in found)
            ]
            true = [each.rpartition(" ")[0] for each in case["edges"]] + case.get("allowed", [])
            false = [
                edge for edge in found if not any(_matches(each + " *", edge) for each in true)
            ]
            tally.update(expected=len(case["edges"]), missed=len(missed), false=len(false))
            if missed or false:
                print(f"  {case['target']}: missed {missed}, false {false}")
        print(f"{len(cases)} {group} cases: {dict(tally)}")


def _panels(name: str, library: Library) -> None:
    """Traces every panel.

    One counts as animated if it connects a DPE itself, or if an edge is found in it.
    """
    seconds, stopped = [], 0
    writes: dict[tuple[CodeLocation, str, str], bool] = {}
    for path, file in library.files.items():
        if file.kind != "panel":
            continue
        start = time.perf_counter()
        findings = trace_subject(library, of_file(library, path)[0])
        if findings.edges or b"dpConnect" in path.read_bytes():
            seconds.append(time.perf_counter() - start)
            stopped += any(gap.reason == TOO_LONG for gap in findings.gaps)
            writes |= {
                (each.place, each.shape, each.property): "{" not in each.shape + each.property
                for each in findings.writes
            }
    places = {place for place, _, _ in writes}
    vague = {place for (place, _, _), is_named in writes.items() if not is_named}
    print(
        f"{name}: {len(seconds)} animated panels, median {statistics.median(seconds):.2f} s, "
        f"{sum(each > 1 for each in seconds)} over 1 s, worst {max(seconds):.1f} s, {stopped} cut short; "
        f"{len(places - vague)} of {len(places)} writes resolved"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--panels-of", nargs="*", metavar="PROJECT", help="by default, of all")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(code_index=Path(home, "code.sqlite"))
        projects = {
            each.name: build_services(settings, code=[each])
            for each in sorted(options.folder.iterdir())
        }
        _cases(projects)
        for name in projects if options.panels_of is None else options.panels_of:
            with projects[name].code.opened() as library:
                _panels(name, library)


if __name__ == "__main__":
    main()
