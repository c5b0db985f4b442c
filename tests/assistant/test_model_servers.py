"""Model servers as they really answer."""

import re
from contextlib import closing
from dataclasses import replace

import pytest

from tests.support.assistants import on_demo, use_model
from tests.support.library import written
from tests.support.model_servers import Ollama, Vllm
from tests.support.servers import Stub
from unicos_assistant import api
from unicos_assistant.adapters.config.locations import RESOURCES, models_folder
from unicos_assistant.adapters.inference.chat.calls import Call, ModelSource
from unicos_assistant.adapters.inference.chat.process import CancelToken, ModelProcess
from unicos_assistant.domain.addresses import Endpoint
from unicos_assistant.domain.checks import CheckStatus
from unicos_assistant.domain.widget import Corner
from unicos_assistant.services.doctor import remote
from unicos_assistant.services.models import Models

each_server = pytest.mark.parametrize("kind", [Ollama, Vllm])


def reply_of(answer, name="auto", token=""):
    with (
        Stub(answer) as server,
        closing(ModelProcess(ModelSource(url=server.url, name=name, token=token))) as process,
    ):
        return process.complete(
            Call([{"role": "user", "content": "Hi"}], 6), CancelToken(60)
        ).strip()


@each_server
@pytest.mark.parametrize("always_thinks", [False, True])
def test_a_thinking_model_gives_its_reply_and_not_its_thoughts(kind, always_thinks):
    assert reply_of(kind(always_thinks=always_thinks)) == "Yes."


def test_thinking_is_turned_off_where_it_can_be():
    assert reply_of(Ollama(thoughts=5000)) == "Yes."


@each_server
def test_a_model_that_never_stops_thinking_is_a_failure(kind):
    with pytest.raises(api.CouldNotLookError, match="only thought"):
        reply_of(kind(always_thinks=True, thoughts=5000))


@pytest.mark.parametrize(
    ("server", "name", "said"),
    [
        (Ollama(), "llama3", "404 Not Found: model 'llama3' not found"),
        (Vllm(), "llama3", "404 Not Found: The model `llama3` does not exist"),
        (Ollama(models=["a", "b"]), "auto", "set model.chat to one of its server's models: a, b"),
        (Ollama(models=[]), "auto", "has no model"),
        (Ollama(fails=True), "auto", "broke off before the end"),
        (Vllm(fails=True, thoughts=0), "auto", "broke off: EngineCore died"),
        (lambda _: (200, b"<html>Log in</html>"), "a", "broke off before the end"),
        (
            lambda _: (401, {"error": "bad key sesame"}),
            "a",
            "401 Unauthorized: bad key [the token]",
        ),
    ],
)
def test_a_failure_is_told_with_the_server_s_explanation(server, name, said):
    with pytest.raises(api.CouldNotLookError, match=re.escape(said)):
        reply_of(server, name, "sesame")


@pytest.mark.parametrize(("text", "result"), [("Yes.", CheckStatus.OK), ("", CheckStatus.FAILED)])
def test_doctor_looks_at_the_text(monkeypatch, text, result):
    with Stub(Ollama(text)) as server:
        use_model(monkeypatch, chat="auto", url=server.url)
        with api.Assistant(api.build_services()) as assistant:
            assert [each.result for each in remote.language_model(assistant.services)] == [result]


@pytest.mark.parametrize(
    ("filler", "fails", "note"), [(0, True, "broke off"), (112, False, "")], ids=["failed", "cut"]
)
def test_the_last_sentence_of_an_unfinished_reply_is_not_shown(monkeypatch, filler, fails, note):
    text = f"{'Well. ' * filler}PT_201 fell to 0.8 bar. P_201 is off because of TSH_201."
    with Stub(Ollama(text, fails=fails)) as server:
        use_model(monkeypatch, chat="auto", url=server.url, steps=0)
        with on_demo() as assistant:
            commentary = assistant.ask("why did EH_201 stop").commentary
    assert commentary.sentences[-1] == "PT_201 fell to 0.8 bar."
    assert note in commentary.note


def guess_of(monkeypatch, answer):
    with Stub(answer) as server:
        use_model(monkeypatch, vision="qwen3:4b", url=server.url)
        with api.Assistant(api.build_services()) as assistant:
            services = assistant.services
            seen = services.decoder.decode(api.Capture.of_file(RESOURCES / "examples" / "1.png"))
            widget = replace(
                seen.readings[0].widget, unreadable_corners=frozenset([Corner.TOP_RIGHT])
            )
            seen = replace(seen, readings=(replace(seen.readings[0], widget=widget),))
            (guess,) = services.vision_reader.second_opinions(seen, CancelToken(60))
    return guess, server.requests[-1].json["response_format"]["json_schema"]["schema"]["enum"]


def test_a_server_chooses_a_letter_from_an_enum(monkeypatch):
    guess, choices = guess_of(monkeypatch, Ollama())
    assert f"the top right corner may be {choices[0].split()[-1]} (" in guess


def test_the_last_word_of_free_text_is_not_taken_for_the_letter(monkeypatch):
    guess, _ = guess_of(monkeypatch, Ollama("It is certainly not an F.", obeys_schema=False))
    assert "named no letter" in guess


def test_the_token_is_not_sent_in_clear_to_another_machine(monkeypatch):
    """The test's own server is made to pass for one on another machine."""
    monkeypatch.setenv("UNICOS_ASSISTANT_MODEL_TOKEN", "sesame")
    monkeypatch.setattr(Endpoint, "is_loopback", False)
    with Stub(Ollama()) as server:
        use_model(monkeypatch, chat="auto", url=server.url)
        with api.Assistant(api.build_services()) as assistant:
            reply = assistant.ask("what is a PCO")
            with pytest.raises(api.BadInputError, match="not sent unencrypted"):
                list(remote.language_model(assistant.services))
    assert (bool(reply.parts[0].hits), server.requests) == (True, [])


def test_the_default_model_is_pinned_and_its_checksums_are_called_second_hand(tmp_path):
    default = Models(models_folder()).listed["qwen3-vl-2b"]
    assert re.fullmatch("[0-9a-f]{40}", default.revision)
    assert [len(each) for each in default.files.values()] == [64, 64]
    folder = written(tmp_path / "in", dict.fromkeys(default.files, "not the weights"))
    with pytest.raises(api.BadInputError, match="with the right checksums"):
        Models(tmp_path / "models").import_from(folder, ["qwen3-vl-2b"])
    assert default.checksums_are_second_hand
