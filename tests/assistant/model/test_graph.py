import pytest

from tests.support.assistants import on_demo, use_script
from unicos_assistant.assistant.model.graph import supervisor_graph, worker_name
from unicos_assistant.assistant.model.workers import tools_of
from unicos_assistant.capabilities.registry import CAPABILITIES, MODEL_TOOLS


@pytest.mark.parametrize("capability", CAPABILITIES, ids=lambda each: each.name)
def test_each_capability_has_a_worker_with_its_tools(capability):
    edges = {(each.source, each.target) for each in supervisor_graph().get_graph().edges}
    worker = worker_name(capability.name)
    assert {("supervisor", worker), (worker, "supervisor")} <= edges
    own = {each.__name__ for each in (*capability.tools, *capability.model_tools)}
    offered = {each.__name__ for each in tools_of(capability)}
    assert offered == (own | set(capability.consults)) - {"decode"}
    assert offered <= MODEL_TOOLS.keys()


def test_each_question_goes_to_the_worker_of_its_capability(monkeypatch, home):
    use_script(monkeypatch, choose='{"tool": "answer"}')
    with on_demo() as assistant:
        reply = assistant.ask("Why did EH_201 stop? Is QT_101 drifting?")
    assert reply.commentary.note == ""
    menus = [each for each in (home / "prompts").read_text().splitlines() if "Tools:" in each]
    first, second = menus
    assert ("root_cause(" in first, "anomalies(" in first) == (True, False)
    assert ("root_cause(" in second, "anomalies(" in second) == (False, True)
    assert "Question: Is QT_101 drifting" in second


def test_no_worker_answers_a_question_that_was_declined(monkeypatch, home):
    use_script(monkeypatch, "P_101 is running.")
    with on_demo() as assistant:
        reply = assistant.ask("what will stop if I stop P_101")
    assert (reply.outcome, reply.commentary.sentences) == ("unsupported", ())
    assert not (home / "prompts").exists()
