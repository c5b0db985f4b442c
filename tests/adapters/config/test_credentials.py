"""A secret goes only to the server that it was configured for, and never in clear."""

import subprocess
from contextlib import closing

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st
from urllib3.util import parse_url

from tests.support.library import written
from tests.support.outside import COMMAND, run
from tests.support.servers import Stub
from unicos_assistant import api
from unicos_assistant.adapters.config import credentials, secrets
from unicos_assistant.adapters.config.loading import with_changes
from unicos_assistant.adapters.config.settings import PlantSettings
from unicos_assistant.domain.addresses import check_may_carry_credential, endpoint_of
from unicos_assistant.services.doctor.checkup import check

# By the doctor's check, which contacts the server: its table, address, secret file and variable.
SERVERS = {
    "Add-on": ("plant", "sources", "token_file", secrets.ADDON_TOKEN),
    "Language model": ("model", "url", "token_file", secrets.MODEL_TOKEN),
    "Mattermost": ("mattermost", "url", "token_file", secrets.CHAT_TOKEN),
    "Logbook": ("logbook", "url", "password_file", secrets.LOGBOOK_PASSWORD),
}
READERS = {
    "plant": lambda table: credentials.addon_token(table, table.sources[0]),
    "model": credentials.model_token,
    "mattermost": credentials.chat_token,
    "logbook": credentials.logbook_password,
}


@pytest.fixture
def site(home):
    return written(home.with_name("site"), {"secret": "site-secret"})


@pytest.fixture
def server():
    with Stub(lambda _: (401, {})) as stub:
        yield stub


def secret_for(settings, table):
    try:
        return READERS[table](getattr(settings, table))
    except api.BadInputError as error:
        return "" if "configured for another server" in str(error) else str(error)


def tokens_sent(server, services):
    assert services.diagnoser.why("P_1").could_not_look
    sent = {request.headers.get("Authorization") for request in server.requests}
    server.requests.clear()
    return sent


@pytest.mark.parametrize("name", SERVERS)
@pytest.mark.parametrize("kept_in", ["file", "variable"])
@pytest.mark.parametrize("changed_by", ["user", "variable", "dialog"])
def test_overriding_an_address_leaves_the_sites_secret_behind(
    site, home, monkeypatch, name, kept_in, changed_by
):
    table, address, file, variable = SERVERS[name]
    lines = [f"[{table}]", f'{address} = "https://site.example"']
    if kept_in == "file":
        lines.append(f'{file} = "secret"')
    else:
        monkeypatch.setenv(variable, "site-secret")
    written(site, {"settings.toml": "\n".join(lines)})
    assert secret_for(api.load_settings(), table) == "site-secret"

    def changed_to(url):
        if changed_by == "dialog":
            return with_changes({f"{table}.{address}": url})
        if changed_by == "user":
            written(home, {"settings.toml": f'{table}.{address} = "{url}"'})
        else:
            monkeypatch.setenv(f"UNICOS_ASSISTANT_{table}__{address}".upper(), url)
        return api.load_settings()

    assert secret_for(changed_to("https://SITE.example:443/"), table) == "site-secret"
    for other in ("https://other.example", "https://site.example:8443", "http://site.example"):
        assert secret_for(changed_to(other), table) == ""


@pytest.mark.parametrize("name", SERVERS)
def test_a_users_own_secret_goes_to_the_users_own_server(site, home, monkeypatch, name):
    table, address, file, variable = SERVERS[name]
    monkeypatch.setenv(variable, "site-secret")
    written(site, {"settings.toml": f'{table}.{address} = "https://site.example"'})
    own = f'[{table}]\n{address} = "https://own.example"\n{file} = "mine"'
    written(home, {"settings.toml": own, "mine": "my-secret"})
    assert secret_for(api.load_settings(), table) == "my-secret"


@pytest.mark.parametrize("name", SERVERS)
def test_no_secret_leaves_the_machine_unencrypted(site, name):
    table, address, file, _ = SERVERS[name]
    text = f'[{table}]\n{address} = "http://ds.example:8471/x"\n{file} = "secret"'
    written(site, {"settings.toml": text})
    refusal = secret_for(api.load_settings(), table)
    assert refusal.startswith("http://ds.example:8471: ")
    assert refusal.endswith("is not sent unencrypted to another machine; use an https:// address")


@pytest.mark.parametrize("name", ["Add-on", "Language model", "Mattermost"])
def test_the_dialogs_test_sends_the_sites_token_to_the_sites_server_only(
    site, server, monkeypatch, name
):
    table, address, file, _ = SERVERS[name]
    monkeypatch.setenv("UNICOS_ASSISTANT_MODEL__CHAT", "served")
    written(site, {"settings.toml": f'[{table}]\n{address} = "{server.url}"\n{file} = "secret"'})
    with Stub(lambda _: (401, {})) as other:
        for url in (server.url, other.url):
            with closing(api.build_services(with_changes({f"{table}.{address}": url}))) as services:
                findings = " ".join(each.finding for each in check(name, services))
    assert "site-secret" in str(server.requests)
    assert "site-secret" not in str(other.requests)
    assert "configured for another server" in findings


def test_an_entry_for_a_users_logbook_does_not_carry_the_sites_password(site, home, server):
    text = f"""[logbook]
    kind = "elog"
    url = "{server.url}"
    name = "ops"
    user = "console"
    password_file = "secret"
    """
    written(site, {"settings.toml": text})
    with Stub(lambda _: (401, {})) as other:
        for url in (server.url, other.url):
            written(home, {"settings.toml": f'logbook.url = "{url}"'})
            services = api.build_services()
            services.post.send(services.drafter.entry("Changed the filter").draft)
    assert "site-secret" in str(server.requests)
    assert other.requests
    assert "site-secret" not in str(other.requests)


@pytest.mark.parametrize("kept_in", ["file", "variable"])
def test_another_plant_is_tried_without_the_token(site, server, monkeypatch, kept_in):
    text = f'[plant]\nsources = "{server.url}"\n'
    if kept_in == "file":
        text += 'token_file = "secret"'
    else:
        monkeypatch.setenv(secrets.ADDON_TOKEN, "site-secret")
    written(site, {"settings.toml": text})
    with Stub(lambda _: (401, {})) as other:
        assert tokens_sent(other, api.build_services(plants=[other.url])) == {None}
        both = api.build_services(plants=[server.url, other.url])
        assert tokens_sent(server, both) == {"Bearer site-secret"}
        assert tokens_sent(other, both) == {None}
        own_settings = api.Settings(plant=PlantSettings(sources=(other.url,)))
        assert tokens_sent(other, api.build_services(own_settings)) == {None}
        answer = api.build_services(plants=[other.url]).diagnoser.why("P_1")
    assert "none is configured for this address" in api.as_text(answer)


def test_with_no_source_configured_the_token_is_for_the_one_given(server, monkeypatch):
    monkeypatch.setenv(secrets.ADDON_TOKEN, "mine")
    assert tokens_sent(server, api.build_services(plants=[server.url])) == {"Bearer mine"}


def test_a_programs_token_stays_with_the_programs_source(site, server):
    plant = PlantSettings(sources=("http://127.0.0.1:1",), token_file=site / "secret")
    services = api.build_services(api.Settings(plant=plant), plants=[server.url])
    assert tokens_sent(server, services) == {None}


def test_no_variable_replaces_a_locked_token(site, server, monkeypatch):
    monkeypatch.setenv(secrets.ADDON_TOKEN, "mine")
    text = f'locked = "plant.token_file"\n[plant]\nsources = "{server.url}"\ntoken_file = "secret"'
    written(site, {"settings.toml": text})
    assert tokens_sent(server, api.build_services()) == {"Bearer site-secret"}


@pytest.mark.parametrize(
    ("url", "is_safe"),
    [
        ("https://ds.example", True),
        ("http://127.0.0.1:8471", True),
        ("http://LOCALHOST", True),
        ("http://[::1]:80/x", True),
        ("http://ds.example", False),
        ("http://localhost.example", False),
        ("http://127.0.0.1.example", False),
        ("http://127.0.0.1@ds.example", False),
        ("http://ds.example\\@127.0.0.1", False),
        ("ftp://127.0.0.1", False),
        ("http://[::1", False),
        ("", False),
    ],
)
def test_which_addresses_may_carry_a_credential(url, is_safe):
    if is_safe:
        assert check_may_carry_credential(url) is None
    else:
        with pytest.raises(api.BadInputError):
            check_may_carry_credential(url)


@given(st.lists(st.sampled_from(["127.0.0.1", "ds.example", "@", ":", "80", "/", "\\", "#", "?"])))
def test_the_check_and_the_http_library_agree_on_the_host(pieces):
    url = "http://" + "".join(pieces)
    endpoint = endpoint_of(url)
    if endpoint and endpoint.is_loopback:
        assert parse_url(url).host == endpoint.host


def test_the_service_does_not_take_tokens_in_clear_from_a_network():
    done = run("serve", "--host", "console.example", "--port", 0)
    assert (done.returncode, "unencrypted" in done.stderr) == (2, True)


def test_the_service_speaks_https_with_a_certificate(tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*make.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True
    )
    assert "matching" in run("serve", "--certificate", certificate).stderr
    monkeypatch.setenv(secrets.SERVICE_TOKEN, "a-test-token")
    monkeypatch.setenv("UNICOS_ASSISTANT_KNOWLEDGE__EMBEDDERS", ",")
    command = [COMMAND, "serve", "--port", "0", "--certificate", certificate, "--key", key]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stderr.readline().split()[2]
            with requests.Session() as session:
                session.trust_env = False
                reply = session.get(f"{url}/health", verify=str(certificate), timeout=60)
        finally:
            process.kill()
    assert (url[:8], reply.status_code) == ("https://", 200)
