import base64
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.service import TOKEN, client, serving
from unicos_assistant import api
from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.server.tokens import service_token


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("home"), "--queue", "3") as (url, _):
        yield url


@pytest.fixture
def web():
    with client() as session:
        yield session


def test_a_query_gives_the_whole_reply_and_keeps_each_conversation_apart(url, web):
    def ask(query, **more):
        return web.post(f"{url}/query", json={"query": query, **more}).json()

    reply = ask("why did EH_201 stop", conversation="a")
    assert (reply["route"], reply["evidence"][0]["causes"][0]["alias"], reply["escalated"]) == (
        "root_cause",
        "TSH_201",
        False,
    )
    assert {"answer", "confidence", "safety_flags", "tool_calls", "latency"} <= reply.keys()
    ask("why is FSVE_015 not responding", conversation="b")
    assert "Master of EH_201" in ask("and its master?", conversation="a")["answer"]
    picture = base64.b64encode((RESOURCES / "examples" / "1.png").read_bytes()).decode()
    assert "old data" in ask("what does this mean", image=picture)["answer"]
    note = ask("note in the logbook: all is well")
    assert (note["sent"], note["evidence"][0]["draft"]["text"]) == (False, "all is well")
    assert web.get(f"{url}/audit/stats").json()["routes"]["root_cause"] == 2
    assert web.get(f"{url}/audit/recent?limit=1").json()["events"][0]["kind"] == "answer"


def test_the_systems(url, web):
    assert "PLC_DIS" in web.get(f"{url}/systems/status").json()["conclusion"]
    assert web.get(f"{url}/systems/sec_pco/health").json()["severity"] == "alarm"
    assert web.get(f"{url}/systems/PRI_PCO/anomalies").json()["findings"][0]["alias"] == "QT_101"
    assert web.get(f"{url}/systems/NOPE/health").status_code == 404


def test_only_the_description_is_open_and_it_loads_offline(url):
    with client("wrong") as web:
        refused = [
            web.post(f"{url}/query"),
            web.get(f"{url}/audit/recent"),
            web.get(f"{url}/systems/status"),
        ]
        assert {each.status_code for each in refused} == {401}
        assert web.get(f"{url}/health").json() == {"status": "ok"}
        page = web.get(f"{url}/docs").text
        assert "://" not in page
        assert {
            web.get(url + each).status_code for each in re.findall(r'(?:src|href)="([^"]+)"', page)
        } == {200}


def test_too_much_is_refused_before_it_is_read(url, web):
    def begun(length):
        connection = stack.enter_context(
            socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])))
        )
        connection.sendall(
            f"POST /query HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {length}\r\n\r\n".encode()
        )
        return connection

    with ExitStack() as stack:
        assert b" 413 " in begun(10**9).recv(100)
        assert web.post(f"{url}/query", json={"query": "x" * 20_000}).status_code == 422
        for _ in range(3):
            begun(9)
        assert web.get(f"{url}/health").ok
        full = web.get(f"{url}/systems/status")
    assert (full.status_code, "queue is full" in full.text) == (429, True)


def test_schemathesis_finds_no_server_error(url, tmp_path):
    options = (
        "--checks not_a_server_error --max-examples 25 --seed 1 --phases examples,coverage,fuzzing"
    )
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{url}/openapi.json",
        *options.split(),
    ]
    done = subprocess.run(
        [*command, "-H", f"Authorization: Bearer {TOKEN}"],
        capture_output=True,
        text=True,
        check=False,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stdout


def test_the_token_file_is_the_user_s_alone(home):
    assert len(service_token(home / "token")) > 30
    (home / "token").chmod(0o644)
    with pytest.raises(api.BadInputError, match="others can read"):
        service_token(home / "token")
