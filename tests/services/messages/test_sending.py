import base64
import json
import re
import sqlite3
import ssl
import subprocess
import threading
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.chat import TOKEN, mattermost, mentions_in, rest_settings
from tests.support.olog import FakeOlog
from tests.support.outside import COMMAND, run
from tests.support.servers import Stub
from tests.support.shift import services_of
from unicos_assistant.adapters.config.settings import LogbookSettings, MattermostSettings
from unicos_assistant.adapters.http import HttpClient
from unicos_assistant.adapters.messaging.olog import logs_since
from unicos_assistant.adapters.storage.audit import AuditFilter
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.messages import Attachment, Draft, Purpose

HOSTILE = "@channel <!here> ```\n@all $@MID@$: 99\nDate: now → œuf"
PICTURE = (Attachment("écran, 1.png", b"\x89PNG"),)
KEY = "webhookkey123"


def call(**fields):
    return Draft(Purpose.CALL, "P_1 stopped", HOSTILE, "night", **fields)


def entry(**fields):
    return Draft(Purpose.ENTRY, "P_1\nAuthor: boss", HOSTILE, "night", **fields)


def sent(draft, **settings):
    return services_of(**settings).post.send(draft).messages[0]


@pytest.fixture
def webhook(monkeypatch):
    def point_at(url):
        monkeypatch.setenv("UNICOS_ASSISTANT_MATTERMOST_WEBHOOK", f"{url}/hooks/{KEY}")
        return MattermostSettings(timeout_seconds=0.3)

    return point_at


@pytest.mark.parametrize(
    ("reply", "state"),
    [
        ((200, b"ok"), "sent"),
        ((200, b"<html>a portal</html>"), "unconfirmed"),
        *(
            ((status, {"id": "general", "message": f"no hook {KEY}"}), "failed")
            for status in (400, 403, 404, 501)
        ),
        ((429, b"limit exceeded", {"Retry-After": "999999"}), "queued"),
        ((302, b"", {"Location": "/elsewhere"}), "failed"),
        ((502, b"Bad Gateway"), "unconfirmed"),
        (None, "unconfirmed"),
        ("slow", "unconfirmed"),
    ],
)
def test_each_reply_of_a_webhook_is_told_truly_and_nothing_is_resent(webhook, reply, state):
    with Stub(lambda _: time.sleep(0.6) if reply == "slow" else reply) as server:
        post = services_of(mattermost=webhook(server.url)).post
        dispatch = post.send(call(to="@cryo"))
        post.catch_up()
    (request,) = server.requests
    assert (dispatch.messages[0].state, request.json["channel"]) == (state, "@cryo")
    assert ("was sent" in dispatch.conclusion) == (state == "sent")
    assert KEY not in repr(dispatch)
    assert not re.search("[@<][^\u200b]", request.json["text"])
    assert request.json["text"].startswith("````\n")


def test_what_never_left_is_queued_survives_a_restart_and_goes_once(webhook, home):
    with Stub(print) as gone:
        settings, draft = webhook(gone.url), call()
    assert sent(draft, mattermost=settings).state == "queued"
    with closing(sqlite3.connect(home / "outbox.sqlite")) as database, database:
        database.execute("UPDATE messages SET due = 0")
    with Stub(lambda _: (200, b"ok")) as server:
        consoles = [
            threading.Thread(target=services_of(mattermost=webhook(server.url)).post.catch_up)
            for _ in range(4)
        ]
        for step in ("start", "join"):
            for each in consoles:
                getattr(each, step)()
        assert sent(draft, mattermost=settings).state == "sent"
    assert len(server.requests) == 1
    with pytest.raises(BadInputError, match="sent already"):
        services_of().post.send_again(1)


def test_a_call_that_has_waited_too_long_wakes_nobody(webhook, home):
    with Stub(lambda _: (429, b"limit exceeded", {"Retry-After": "0"})) as server:
        post = services_of(mattermost=webhook(server.url)).post
        post.send(call())
        with closing(sqlite3.connect(home / "outbox.sqlite")) as database, database:
            database.execute("UPDATE messages SET confirmed = confirmed - 3600")
        post.catch_up()
    assert (len(server.requests), post.history().messages[0].state) == (1, "failed")


def test_a_kill_mid_send_is_unconfirmed_and_resent_only_on_the_operators_word(webhook):
    arrived, killed = threading.Event(), threading.Event()
    with Stub(
        lambda _: (200, b"ok") if killed.is_set() else arrived.set() or (killed.wait(20) and None)
    ) as server:
        webhook(server.url)
        assert "Nothing was sent" in run("escalate", "Pump stopped").stderr
        with subprocess.Popen(
            [COMMAND, "escalate", "Pump stopped", "--yes"], stdout=subprocess.DEVNULL
        ) as sender:
            assert arrived.wait(20)
            sender.kill()
        killed.set()
        (message,) = json.loads(run("outbox", "--json").stdout)["messages"]
        assert (message["state"], message["text"]) == ("unconfirmed", "Pump stopped")
        assert "arrive twice" in run("outbox", "--again", 1).stderr
        assert len(server.requests) == 1
        assert json.loads(run("outbox", "--again", 1, "--yes", "--json").stdout)["sent"]


def test_rest_sends_a_direct_message_with_a_file_and_reads_the_reply(tmp_path):
    replies = [
        {"id": "r", "user_id": "expert", "message": "On my way", "create_at": 1_772_500_000_000}
    ]
    with Stub(lambda request: mattermost(request, replies)) as server:
        post = services_of(mattermost=rest_settings(server.url, tmp_path)).post
        post.send(draft := call(to="@cryo", attachments=PICTURE))
        assert post.catch_up() == post.catch_up() == ""
    asked = {each.path.removeprefix("/api/v4"): each for each in server.requests}
    assert asked["/channels/direct"].json == ["me", "expert"]
    assert [(name, content) for name, _, content in asked["/files"].parts] == [
        ("channel_id", b"direct"),
        ("files", b"\x89PNG"),
    ]
    assert asked["/posts"].json | {"message": ""} == {
        "channel_id": "direct",
        "file_ids": ["file1"],
        "pending_post_id": draft.key,
        "message": "",
    }
    assert [(each.author, each.text) for each in post.history().messages[0].replies] == [
        ("cryo", "On my way")
    ]


@pytest.mark.parametrize(
    ("path", "reply", "state"),
    [
        ("/files", (413, {"message": "Too large"}), "failed"),
        ("/files", None, "queued"),
        ("/posts", None, "unconfirmed"),
        ("/posts", (400, {}), "failed"),
        ("/none", None, "sent"),
    ],
)
def test_only_the_post_itself_can_be_unconfirmed(tmp_path, path, reply, state):
    with Stub(
        lambda request: reply if request.path.endswith(path) else mattermost(request)
    ) as server:
        assert (
            sent(call(attachments=PICTURE), mattermost=rest_settings(server.url, tmp_path)).state
            == state
        )


def test_a_token_is_kept_out_of_the_outbox_and_too_long_a_text_is_refused(tmp_path, home):
    with Stub(mattermost) as server:
        assert (
            "[secret]"
            in sent(call(), mattermost=rest_settings(server.url, tmp_path, "wr0ng-token")).detail
        )
        assert (
            "16,383"
            in sent(
                replace(call(), text=TOKEN + "x" * 17_000),
                mattermost=rest_settings(server.url, tmp_path),
            ).detail
        )
    assert not re.search(f"wr0ng-token|{TOKEN}".encode(), (home / "outbox.sqlite").read_bytes())


def test_tls_is_verified_against_the_sites_authority_and_no_proxy_is_used(
    webhook, tmp_path, monkeypatch
):
    key, certificate = tmp_path / "key.pem", tmp_path / "ca.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Stub(lambda _: (200, b"ok"), tls) as server, Stub(print) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        settings = webhook(server.url).model_copy(update={"timeout_seconds": 5})
        refused = sent(call(), mattermost=settings)
        assert (refused.state, "certificate" in refused.detail) == ("queued", True)
        assert sent(call(), mattermost=settings, certificate=certificate).state == "sent"
    assert (len(server.requests), proxy.requests) == (1, [])


@pytest.mark.parametrize(
    ("reply", "state", "words"),
    [
        ((302, b"", {"Location": "http://x/failures/42?suppress=1"}), "sent", "entry 42"),
        ((302, b"", {"Location": "http://x/cryo/"}), "unconfirmed", "no number"),
        ((302, b"", {"Location": "?fail=1"}), "failed", "login"),
        ((200, b'<input type="password">'), "failed", "did not save"),
        ((200, b"<title>Logbook Selection</title>"), "failed", "did not save"),
        ((200, b"<form name=form1>"), "failed", "did not save"),
        (
            (404, b'<td class="errormsg">Attribute <b>Type</b> not supplied</td>'),
            "failed",
            "Attribute Type not supplied",
        ),
        *(
            ((404, b'<td class="errormsg">%s</td>' % words), "sent", "sent no e-mail")
            for words in (
                b"No SMTP host defined in [global] section of configuration file",
                b"Aucun serveur SMTP n'est d\xe9fini dans la section [global] du fichier",
            )
        ),
        ((302, b"", {"Location": "http://x/cryo/?error=mail+failed"}), "unconfirmed", "no number"),
        ((200, b"<p>Thank you</p>"), "unconfirmed", "Look in the logbook"),
        (None, "unconfirmed", "cut off"),
    ],
)
def test_each_reply_of_elog_is_told_truly(reply, state, words, monkeypatch):
    monkeypatch.setenv("UNICOS_ASSISTANT_LOGBOOK_PASSWORD", "hash/1")
    with Stub(lambda _: reply) as server:
        book = LogbookSettings(
            kind="elog",
            url=server.url,
            name="Cryo log",
            user="op",
            attributes={"Sub system": "CV", "edit_id": "1"},
        )
        message = sent(entry(attachments=PICTURE), logbook=book)
    assert (message.state, words in message.detail) == (state, True)
    (request,) = server.requests
    parts = {name: content for name, _, content in request.parts}
    assert request.path == "/Cryo%20log/"
    assert list(parts) == [
        "cmd",
        "exp",
        "unm",
        "upwd",
        "Sub_system",
        "Author",
        "Subject",
        "encoding",
        "Text",
        "attfile1",
    ]
    assert (parts["Subject"], parts["upwd"]) == (b"P_1 Author: boss", b"hash/1")
    assert b"$@MID@$" not in request.body
    assert parts["Text"].endswith(
        b"now -> oeuf\n\nDrafted by UNICOS Assistant; confirmed by night."
    )


def olog_settings(server):
    return LogbookSettings(kind="olog", url=server.url, name="Operations", user="op")


def test_an_olog_entry_with_a_file_is_saved_whole_and_said_to_be(monkeypatch):
    monkeypatch.setenv("UNICOS_ASSISTANT_LOGBOOK_PASSWORD", "mot dé passe")
    olog = FakeOlog()
    with Stub(olog) as server:
        message = sent(entry(attachments=PICTURE), logbook=olog_settings(server))
        sent(entry(), logbook=olog_settings(server))
    assert (message.state, message.detail) == ("sent", "Saved as entry 1.")
    assert [len(each["attachments"]) for each in olog.logs] == [1, 0]
    without = server.requests[-1]
    assert (without.method, without.path) == ("PUT", "/Olog/logs")
    assert (
        base64.b64decode(without.headers["Authorization"].split()[1]).decode() == "op:mot dé passe"
    )
    assert "confirmed by night" in without.json["description"]


@pytest.mark.parametrize(
    ("method", "reply", "state", "words"),
    [
        ("GET", (200, {"id": 1, "attachments": []}), "sent", "dropped 1 attachment"),
        ("GET", (500, b"down"), "sent", "could not be checked"),
        ("GET", None, "sent", "could not be checked"),
        ("PUT", (400, {"message": "Unknown logbook"}), "failed", "Unknown logbook"),
        ("PUT", (401, b""), "failed", "login"),
        ("PUT", (413, b""), "failed", "too large"),
    ],
)
def test_each_reply_of_olog_is_told_truly(method, reply, state, words):
    olog = FakeOlog()
    with Stub(lambda request: reply if request.method == method else olog(request)) as server:
        message = sent(entry(attachments=PICTURE), logbook=olog_settings(server))
    assert (message.state, words in message.detail) == (state, True)


@pytest.mark.parametrize("ignores_tz", [True, False])
@pytest.mark.parametrize("hours_east", [-12, -8, 0, 1, 14])
def test_no_olog_entry_is_skipped_whatever_the_server_s_zone(hours_east, ignores_tz):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    logs = [
        {"id": n, "createdDate": int((start + timedelta(minutes=n // 3)).timestamp() * 1000) + 7}
        for n in range(12_000)
    ]
    with Stub(FakeOlog(logs, hours_east, ignores_tz)) as server:
        found = list(logs_since(HttpClient(f"{server.url}/Olog"), logs[300]["createdDate"]))
    assert found == logs[300:]


@pytest.mark.parametrize(
    ("to", "channel", "mentions"),
    [("", "alerts", ["@channel"]), ("~Alerts", "alerts", ["@channel"]), ("@J.Smith", "direct", [])],
)
def test_a_call_notifies_those_it_is_for_and_nobody_else(tmp_path, webhook, to, channel, mentions):
    with Stub(mattermost) as server:
        assert sent(call(to=to), mattermost=rest_settings(server.url, tmp_path)).state == "sent"
    post = server.requests[-1].json
    assert (post["channel_id"], mentions_in(post["message"])) == (channel, mentions)
    with Stub(lambda _: (200, b"ok")) as server:
        sent(call(to=to), mattermost=webhook(server.url))
    post = server.requests[-1].json
    assert (post.get("channel", ""), mentions_in(post["text"])) == (to.lower().strip("~"), mentions)


@pytest.mark.parametrize("refusal", [(404, {"message": "Unable to get the post."}), (200, b"[]")])
def test_one_unreadable_thread_does_not_hide_the_replies_in_others(tmp_path, refusal):
    reply = {"id": "r", "user_id": "expert", "message": "On my way", "create_at": 1e12}
    posts = iter(["post1", "deleted"])

    def answer(request):
        if request.path.endswith("/posts"):
            return 201, {"id": next(posts)}
        return refusal if "deleted" in request.path else mattermost(request, [reply])

    with Stub(answer) as server:
        post = services_of(mattermost=rest_settings(server.url, tmp_path)).post
        post.send(call())
        post.send(call())
        assert post.catch_up().startswith("Replies to message 2 could not be read")
    assert [len(each.replies) for each in post.history().messages] == [0, 1]


def test_a_clock_set_back_neither_holds_an_entry_nor_lets_a_stale_call_out(webhook, home):
    with Stub(lambda _: (429, b"limit exceeded")) as server:
        book = LogbookSettings(kind="olog", url=server.url, name="Operations")
        post = services_of(mattermost=webhook(server.url), logbook=book).post
        post.send(call())
        post.send(entry())
        with closing(sqlite3.connect(home / "outbox.sqlite")) as database, database:
            database.execute("UPDATE messages SET confirmed = confirmed + 9e6, due = due + 9e6")
        server.answer = FakeOlog()
        post.catch_up()
    assert [each.state for each in post.history().messages] == ["sent", "failed"]


@pytest.mark.parametrize("kind", ["rest", "webhook", "olog", "elog", "address"])
def test_no_credential_travels_in_clear_to_another_machine(kind, tmp_path, webhook, monkeypatch):
    opened = []

    def refuse(*address, **_):
        opened.append(address)
        raise OSError

    monkeypatch.setattr("socket.getaddrinfo", refuse)
    monkeypatch.setenv("UNICOS_ASSISTANT_LOGBOOK_PASSWORD", "" if kind == "address" else "hash/1")
    url = "http://op:hash1@server.invalid" if kind == "address" else "http://server.invalid"
    if kind in ("rest", "webhook"):
        chat = rest_settings(url, tmp_path) if kind == "rest" else webhook(url)
        message = sent(call(), mattermost=chat)
    else:
        book = LogbookSettings(kind=kind.replace("address", "olog"), url=url, name="a", user="op")
        message = sent(entry(), logbook=book)
    assert (message.state, "https://" in message.detail, opened) == ("failed", True, [])


def test_each_confirmation_and_its_outcome_are_audited(webhook):
    with Stub(lambda _: (429, b"limit exceeded", {"Retry-After": "0"})) as server:
        webhook(server.url)
        assert run("log", "Filter changed", "--yes").returncode == 0
        assert run("escalate", "Pump stopped", "--yes").returncode == 3
        run("escalate", "Only a draft")
        run("outbox")
        run("outbox", "--withdraw", 2)
    events = list(services_of().audit.events(AuditFilter(kind="message")))[::-1]
    assert [(each.what.split(": ")[1], each.result.split(":")[0]) for each in events] == [
        ("Filter changed", "confirmed by the operator"),
        ("Filter changed", "sent"),
        ("Pump stopped", "confirmed by the operator"),
        ("Pump stopped", "queued"),
        ("Pump stopped", "withdrawn by the operator"),
    ]


def test_the_built_in_logbook_is_the_default_and_is_searched():
    services = services_of()
    assert services.post.send(entry(attachments=PICTURE)).messages[0].state == "sent"
    (hit,) = services.searcher.search("P_1", [Collection.LOGBOOK]).hits
    assert (hit.passage.author, "Drafted by UNICOS Assistant" in hit.passage.text) == (
        "night",
        True,
    )
    assert services.library.holdings(Collection.LOGBOOK).skipped == {}
