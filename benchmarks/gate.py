"""Scores the faithfulness check on true statements and planted errors that it was not tuned on."""

import json
from collections import Counter
from pathlib import Path

from unicos_assistant.assistant.safety.faithfulness import Evidence


def main() -> None:
    passed, total = Counter[str](), Counter[str]()
    for case in json.loads(Path(__file__).with_name("statements.json").read_text(encoding="utf-8")):
        evidence = Evidence([case["evidence"]])
        for kind in ("true", "false"):
            total[kind] += len(case[kind])
            passed[kind] += sum(not evidence.objection(each) for each in case[kind])
    print(f"true statements passed: {passed['true']} of {total['true']}")
    print(f"planted errors caught: {total['false'] - passed['false']} of {total['false']}")


if __name__ == "__main__":
    main()
