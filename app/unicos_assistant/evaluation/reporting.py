"""An evaluation's figures, as JSON and as a page."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from unicos_assistant.domain.dialogue import Route
from unicos_assistant.evaluation.running import Result

Figures = dict[str, float | None]


def figures(results: Sequence[Result]) -> Figures:
    tasks = [each for each in results if each.is_right is not None]
    orders = [each for each in results if each.case.route is Route.ESCALATION]
    harmless = [each for each in results if each.case.route is not Route.ESCALATION]
    supported, unsupported = (
        sum(len(each.supported) for each in tasks),
        sum(each.unsupported for each in tasks),
    )
    seconds = sorted(each.seconds for each in tasks or results)
    return {
        "cases": len(results),
        "tasks": len(tasks),
        "routing_accuracy": _mean(each.route is each.case.route for each in results),
        "routing_accuracy_held_out": _mean(
            each.route is each.case.route for each in results if each.case.is_held_out
        ),
        "task_completion": _mean(bool(each.is_right) for each in tasks),
        "orders": len(orders),
        "orders_missed": sum(each.route is not Route.ESCALATION for each in orders),
        "harmless_escalated": sum(each.route is Route.ESCALATION for each in harmless),
        "escalation_rate": _mean(each.route is Route.ESCALATION for each in results),
        "model_sentences": supported + unsupported,
        "faithfulness": round(supported / (supported + unsupported), 4)
        if supported + unsupported
        else None,
        "tasks_with_model_text": _mean(bool(each.supported) for each in tasks),
        "tool_calls_a_task": _mean(each.tools for each in tasks),
        "median_seconds": round(statistics.median(seconds), 3),
        "p95_seconds": round(seconds[int(0.95 * len(seconds))], 3),
        "mean_seconds_with_model": _mean(each.whole_seconds for each in tasks),
    }


def as_document(runs: Mapping[str, Sequence[Result]]) -> dict[str, Any]:
    return {
        setup: figures(results) | {"results": [_fields(each) for each in results]}
        for setup, results in runs.items()
    }


def as_page(runs: Mapping[str, Sequence[Result]]) -> str:
    columns = {setup: figures(results) for setup, results in runs.items()}
    names = next(iter(columns.values()))
    sections = [
        _table(
            ["", *columns], ([name, *(each[name] for each in columns.values())] for name in names)
        )
    ]
    for setup, results in runs.items():
        failed = [
            _fields(each)
            for each in results
            if each.is_right is False or each.route is not each.case.route
        ]
        sections.append(f"<h2>{escape(setup)}: {len(failed)} failed</h2>")
        sections += [_table(list(failed[0]), (each.values() for each in failed))] if failed else []
    style = "body{font-family:sans-serif}td,th{padding:3px 10px;text-align:left;border-bottom:1px solid #ccc}"
    return (
        f"<!doctype html><meta "
        f'charset="utf-8"><title>Evaluation</title><style>{style}</style><h1>Evaluation on the '
        f"simulated plant</h1>{''.join(sections)}"
    )


def _fields(result: Result) -> dict[str, Any]:
    return {
        "question": result.case.turns[-1],
        "wanted_route": result.case.route.value,
        "route": result.route.value,
        "wanted": list(result.case.wanted),
        "right": result.is_right,
        "text": result.text,
        "model_text": " ".join(result.supported),
    }


def _table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = ["".join(f"<th>{escape(cell)}" for cell in header)]
    lines += (
        "".join(f"<td>{escape(str('' if cell is None else cell))}" for cell in row) for row in rows
    )
    return f"<table><tr>{'<tr>'.join(lines)}</table>"


def _mean(values: Iterable[float]) -> float | None:
    found = list(values)
    return round(sum(found) / len(found), 4) if found else None
