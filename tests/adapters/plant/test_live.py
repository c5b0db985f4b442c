import json
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

import pytest

from tests.support.plants import ago, causes, connected, recorded, snapshot, tripped
from unicos_assistant.simulator.generator import generate
from unicos_assistant.simulator.server import PlantServer


def http(body, status="200 OK", length=None, headers=""):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return (
        f"HTTP/1.0 {status}\r\nContent-Length: {length or len(body)}\r\n{headers}\r\n".encode()
        + body
    )


@contextmanager
def misbehaving(reply, pause=0):
    done, asked = threading.Event(), []

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            asked.append(self.request.recv(65536))
            with suppress(OSError):
                for piece in (
                    [reply[index : index + 1] for index in range(len(reply))] if pause else [reply]
                ):
                    if done.wait(pause):
                        return
                    self.request.sendall(piece)
                self.request.shutdown(socket.SHUT_WR)
                while self.request.recv(65536):
                    pass

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}", asked
        finally:
            done.set()
            server.shutdown()


HEAD = {"protocol": 1, "system": "S1", "taken_at": ago(0)}


@pytest.mark.parametrize(
    ("reply", "pause", "reason"),
    [
        (b"x", 60, "did not answer within 0.8 s"),
        (http(HEAD), 0.05, "did not answer within 0.8 s"),
        (http(b'{"protocol"', length=900), 0, "cut off"),
        (b"\x00\x01 hello", 0, "connection failed"),
        (http(b"<html>"), 0, "not valid JSON"),
        (http({"ok": True}), 0, "not the add-on's"),
        (http(HEAD | {"protocol": 2}), 0, "speaks protocol 2"),
        (http(HEAD | {"devices": 7, "aliases": 7}), 0, "its reply is wrong"),
        (http(HEAD | {"devices": [], "unknown": [], "aliases": ["EV"]}), 0, "leaves out EV"),
        (http({"error": "no archive"}, "502 Bad Gateway"), 0, "HTTP 502: no archive"),
        (http(b"", "302 Found", headers="Location: /elsewhere\r\n"), 0, "HTTP 302"),
    ],
    ids=range(11),
)
def test_a_broken_addon_gives_unknown_with_the_reason(reply, pause, reason):
    with misbehaving(reply, pause) as (url, _):
        plant = connected(url, timeout_seconds=0.8)
        for answer in (plant.why("EV"), plant.why_all()):
            assert answer.verdict == "unknown"
            assert reason in answer.advice


def test_a_server_that_comes_back_is_found_again():
    plant = snapshot(*tripped())
    with PlantServer(lambda: plant) as server:
        client = connected(server.url)
    assert "refused" in client.why("EV").advice
    with PlantServer(lambda: plant, server.server_port):
        assert causes(client.why("EV")) == [("PT", "signal")]


def test_one_request_for_each_level():
    with PlantServer(lambda: snapshot(*tripped())) as server:
        assert len(connected(server.url).why("EV").causes[0].path) == 4
        assert server.requests == {"devices": 4}


def test_proxy_variables_are_ignored(monkeypatch):
    with misbehaving(b"") as (proxy, asked), PlantServer(lambda: snapshot(*tripped())) as server:
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        assert connected(server.url).why("EV").verdict == "fault"
        assert not asked


def test_the_token_is_sent_and_never_shown(tmp_path):
    with PlantServer(lambda: snapshot(*tripped()), token="right-token") as server:
        for token, verdict in (("right-token\r\n", "fault"), ("wrong-token", "unknown")):
            (tmp_path / "token").write_text(token)
            answer = connected(server.url, token_file=tmp_path / "token").why("EV")
            assert answer.verdict == verdict
        assert "refused the token" in answer.advice
        assert "wrong-token" not in repr(answer)


def test_a_silent_system_leaves_the_others_readable():
    with misbehaving(b"x", 60) as (silent, _), PlantServer(lambda: snapshot(*tripped())) as server:
        answer = connected(server.url, silent, timeout_seconds=2).why_all()
    assert causes(answer) == [("S1:PT", "signal")]
    assert silent in answer.unread


@pytest.mark.parametrize("seed", range(8))
def test_live_and_recorded_agree(seed):
    plant = generate(1500 if seed == 0 else 150, 3, seed, stalled=seed % 2).snapshot
    with PlantServer(lambda: plant) as server:
        answers = connected(server.url).why_all(), recorded(plant).why_all()
    live, file = ([(cause.root, cause.affected) for cause in answer.causes] for answer in answers)
    assert live == file != []
