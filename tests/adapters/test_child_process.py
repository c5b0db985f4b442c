"""The child-process protocol, through a real tokenizer."""

import os
import signal

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.support.assistants import wait_until_dead
from unicos_assistant.adapters.inference.tokenizer import TokenizerProcess
from unicos_assistant.domain.errors import CouldNotLookError


@pytest.fixture
def path(tmp_path):
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "pump": 1, "arrêt": 2}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    return tmp_path / "tokenizer.json"


def test_a_child_that_died_is_replaced_and_the_last_one_ends_with_its_owner(path):
    tokenize = TokenizerProcess(path)
    assert (tokenize("arrêt\npump valve"), tokenize("")) == ([2, 1, 0], [])
    first = tokenize.pid
    os.kill(first, signal.SIGKILL)
    assert wait_until_dead(first)
    assert tokenize("pump") == [1]
    second = tokenize.pid
    del tokenize
    assert wait_until_dead(second)


def test_a_handler_that_fails_to_open_is_reported_and_tried_again(path):
    content, tokenize = path.read_bytes(), TokenizerProcess(path)
    path.write_text("{")
    with pytest.raises(CouldNotLookError, match="models verify"):
        tokenize("pump")
    path.write_bytes(content)
    assert tokenize("pump") == [1]
